// One payment run: its rows, and the one decision about them.
import { byCurrency, money, totalsOf } from "../core/amounts.js";
import { demand, get } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { count } from "../core/format.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { plain } from "../core/wording.js";
import { obstacle } from "../parts/approval-actions.js";
import { confirmChange, finish, formDialog } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { statusOf } from "../parts/payment-views.js";
import {
  badge,
  button,
  card,
  chip,
  code,
  facts,
  heading,
  hint,
  link,
  notice,
  own,
  row,
  table,
} from "../parts/widgets.js";
import { batchBadge } from "./batches.js";

const isHeld = (line) => line.status === "awaiting_approval";

const isOpen = (line) => isHeld(line) || line.status === "scheduled" || line.provider_status === "queued";

const inWords = (lines) => `${count(lines.length, "row")}, ${totalsOf(byCurrency(lines))}`;

export function batchPage(id) {
  // The numbers of the rows that this approver has chosen to reject.
  const unwanted = new Set();

  function toggle(number) {
    unwanted.delete(number) || unwanted.add(number);
    page.refresh();
  }

  const render = (batch) => [
    heading(`Payment run of ${totalsOf(batch.totals)}`, code(batch.id), actions(batch, unwanted)),
    batch.warnings.map((warning) => notice("warn", warning)),
    card(
      "Rows",
      facts({
        Status: batchBadge(batch),
        "Asked by": batch.caller,
        "With problems": batch.problems > 0 && count(batch.problems, "row"),
        Expires: batch.expires_at && fullTime(batch.expires_at),
      }),
      table(batch.rows, cells(batch, unwanted, toggle), (line) => line.row),
    ),
  ];
  const page = live(() => get(`/batches/${id}`), render);
  return page;
}

function cells(batch, unwanted, toggle) {
  const choice = (line) =>
    isHeld(line) &&
    row(
      unwanted.has(line.row) && badge("bad", "To be rejected"),
      chip(unwanted.has(line.row) ? "Keep it" : "Leave out", () => toggle(line.row)),
    );
  return {
    Row: (line) => [String(line.row), line.line && hint(`Line ${line.line}`)],
    Amount: (line) => line.amount && (link("payments", line.payment_id, money(line)) || money(line)),
    To: (line) => [own(line.payee_name ?? line.payee), line.account && hint(code(line.account))],
    For: (line) => [own(line.remittance ?? line.invoice_number), line.memo !== line.remittance && hint(own(line.memo))],
    Status: (line) => [
      line.status ? statusOf(line) : batch.status === "draft" && line.problems.length === 0 && "Ready",
      line.pay_at && hint(`To be sent ${fullTime(line.pay_at)}`),
      line.problems.map((problem) => notice("bad", plain(problem))),
      line.warnings.map((warning) => hint(plain(warning))),
    ],
    ...(batch.state_token && !obstacle(batch.caller) && { Decision: choice }),
  };
}

function actions(batch, unwanted) {
  const mine = batch.caller === session.me.name && may("client");
  if (batch.status === "draft") {
    return (
      mine && batch.problems < batch.count && button("Send for approval", () => submit(batch), { class: "primary" })
    );
  }
  const open = batch.rows.filter(isOpen);
  return [
    batch.state_token &&
      (obstacle(batch.caller) ?? button("Approve", () => approve(batch, unwanted), { class: "primary" })),
    open.length > 0 && may("approver", "operator") && button("Reject all", () => end(batch, open, "reject", "Reject")),
    open.length > 0 && mine && button("Withdraw all", () => end(batch, open, "cancel", "Withdraw")),
  ];
}

const subjectOf = (batch) => ({
  path: `/batches/${batch.id}`,
  shown: batch,
  state: (now) => [now.state_token, now.rows.filter(isOpen).length],
});

function submit(batch) {
  const wrong = batch.rows.filter((line) => line.problems.length > 0);
  confirmChange({
    title: `Send ${inWords(batch.rows.filter((line) => !wrong.includes(line)))}, for approval?`,
    content: wrong.length > 0 && notice("warn", `Left out, and not paid: ${count(wrong.length, "row")} with problems.`),
    verb: "Send for approval",
    act: async () => {
      await demand("POST", `/batches/${batch.id}/submit`, { except: wrong.map((line) => line.row) });
      return "The run awaits approval.";
    },
  });
}

function approve(batch, unwanted) {
  const held = batch.rows.filter(isHeld);
  const except = held.filter((line) => unwanted.has(line.row));
  const content = [
    batch.warnings.map((warning) => notice("warn", warning)),
    except.length > 0 && notice("warn", `Rejected with it: ${inWords(except)}.`),
    field("Reason (optional)", "reason"),
  ];
  const title = `Approve ${inWords(held.filter((line) => !except.includes(line)))}?`;
  formDialog({ title, content, verb: "Approve", subject: subjectOf(batch) }, async (values, { dialog }) => {
    const decision = { ...values, except: except.map((line) => line.row), state_token: batch.state_token };
    const left = (await demand("POST", `/batches/${batch.id}/approve`, decision)).rows.filter(isHeld);
    finish(
      dialog,
      left.length === 0 ? notice("good", "The run is decided.") : notice("warn", `Still held: ${inWords(left)}.`),
      left
        .slice(0, 10)
        .map((line) => hint(`Row ${line.row}: ${plain(line.problems[0] ?? line.warnings.at(-1) ?? "It waits.")}`)),
    );
  });
}

const end = (batch, open, route, verb) =>
  confirmChange({
    title: `${verb} ${inWords(open)}?`,
    content: hint("Rows that have been sent or exported stay as they are."),
    subject: subjectOf(batch),
    verb,
    danger: true,
    act: async () => {
      await demand("POST", `/batches/${batch.id}/${route}`);
      return "Its open rows are cancelled.";
    },
  });
