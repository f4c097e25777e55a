// The operator's round trip: make a file of what is queued, take it to the bank, and bring the bank's reports back.
import { money } from "../core/amounts.js";
import { demand, download, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count } from "../core/format.js";
import { live } from "../core/live.js";
import { plain } from "../core/wording.js";
import { actAsBank, importReport, isSandboxAccount, showImport } from "../parts/bank-reports.js";
import { alertTo, confirmChange, showDialog } from "../parts/dialogs.js";
import { fileButton } from "../parts/file-button.js";
import { field } from "../parts/forms.js";
import { listing } from "../parts/listing.js";
import {
  badge,
  button,
  card,
  code,
  empty,
  facts,
  heading,
  hint,
  link,
  notice,
  own,
  row,
  table,
  when,
} from "../parts/widgets.js";

const MOST_SHOWN = 50;

export const bankPage = (query) => [
  heading(
    "Bank",
    "Upload each file at your bank once. Only its statement makes a payment paid.",
    fileButton("Import a report", async (file) =>
      showImport(showDialog("The bank's report"), await importReport(file)),
    ),
  ),
  live(() => get("/bank/queue"), queueCard),
  listing({
    section: "bank",
    query,
    load: (filter) => get("/bank/files", filter),
    render: (files) => table(files, CELLS),
    none: () => "No files yet.",
  }),
];

const totalOf = ({ total, currency }) => money({ amount: total, currency });

const remarks = (tone, all) => [
  all
    .slice(0, MOST_SHOWN)
    .map(({ payment_id: id, message }) => notice(tone, [link("payments", id, "A payment"), ": ", plain(message)])),
  all.length > MOST_SHOWN && hint(`And ${all.length - MOST_SHOWN} more.`),
];

const queueCard = (queue) =>
  card(
    "The next file",
    queue.notices.map((text) => notice("bad", text)),
    queue.count > 0
      ? [
          facts({ Payments: String(queue.count), Total: totalOf(queue), "From account": code(queue.iban) }),
          remarks("warn", queue.warnings),
          row(
            button("Make the file", () => makeFile(queue), { class: "primary" }),
            h("a", { href: "#/payments?rail=bank&status=pending" }, "See the open bank payments"),
          ),
        ]
      : empty("Nothing is ready. Euros for a payee with a bank account are queued here."),
    queue.left_out.length > 0 && [h("h3", null, "Left out"), remarks("bad", queue.left_out)],
  );

const makeFile = (queue) =>
  confirmChange({
    title: `Make a file of ${totalOf(queue)}?`,
    content: [
      hint(`It has ${count(queue.count, "payment")}, which can then no longer be withdrawn one by one.`),
      queue.notices.map((text) => notice("bad", text)),
      remarks("warn", queue.warnings),
    ],
    verb: "Make the file",
    act: async () => {
      await demand("POST", "/bank/files", { state_token: queue.state_token });
      return "The file is made. Download it, and upload it at your bank.";
    },
  });

const CELLS = {
  State: (file) => [stateOf(file), file.withdrawal && hint(`By ${file.withdrawal.by}: `, own(file.withdrawal.reason))],
  Total: totalOf,
  Payments: (file) => h("a", { href: `#/payments?bank_file=${file.id}` }, count(file.count, "payment")),
  Id: (file) => [code(file.id), hint(`Made by ${file.created_by} `, when(file.created_at))],
  Actions: (file) => !file.withdrawal && row(actions(file)),
};

function stateOf({ withdrawal, reported_at: reported }) {
  if (withdrawal) {
    return reported ? badge("bad", "Withdrawn, but the bank has it") : badge("plain", "Withdrawn");
  }
  return reported ? badge("good", "The bank has it") : badge("wait", "Exported");
}

const actions = (file) => [
  button("Download", () => download(`/bank/files/${file.id}.xml`).catch(alertTo("The file was not saved"))),
  !file.reported_at && button("Withdraw", () => withdraw(file)),
  isSandboxAccount(file) && button("Act as the bank", () => actAsBank(file)),
];

const withdraw = (file) =>
  confirmChange({
    title: `Withdraw the file of ${totalOf(file)}?`,
    content: [
      notice("warn", "Its payments go into the next file. If the bank has this one, they would be paid twice."),
      field("Why you are sure that it was not sent", "reason", { required: true }),
    ],
    verb: "Withdraw",
    danger: true,
    act: async (values) => {
      await demand("POST", `/bank/files/${file.id}/withdraw`, values);
      return "The file is withdrawn. Delete every copy of it.";
    },
  });
