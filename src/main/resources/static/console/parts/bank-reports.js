// Imports the bank's reports, and lets the sandbox's bank write some.
import { money } from "../core/amounts.js";
import { demand, fetchFile, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, words } from "../core/format.js";
import { may, onSandbox } from "../core/session.js";
import { plain } from "../core/wording.js";
import { alertTo, finish, formDialog } from "./dialogs.js";
import { choice } from "./forms.js";
import { button, hint, link, notice, own, table } from "./widgets.js";

const MOST_SHOWN = 50;
const SANDBOX_IBAN = "DE09000000000000000001";

export function actAsBank(file) {
  const outcomes = {
    paid: "Pays it",
    accepted: "Only accepts it",
    rejected: "Rejects it",
    returned: "Pays, then returns it",
  };
  formDialog(
    {
      title: "The sandbox bank",
      content: choice("What it does with the file", "outcome", outcomes),
      verb: "Import its reports",
    },
    async (values, { dialog }) =>
      showImport(dialog, await importReport(await fetchFile(`/sandbox/bank/${file.id}`, values))),
  );
}

export const importReport = (file) => demand("POST", "/bank/reports", file);

export function showImport(dialog, result) {
  const cells = {
    Amount: (item) =>
      item.amount && item.currency ? link("payments", item.payment_id, money(item)) || money(item) : "",
    Result: (item) => [h("strong", null, words(item.result)), hint(plain(item.message)), own(item.reference)],
  };
  const part = (title, items, total) =>
    total > 0 && [
      h("h3", null, `${title}: ${total}`),
      table(items.slice(0, MOST_SHOWN), cells, () => null),
      total > MOST_SHOWN && hint(`The first ${MOST_SHOWN} are shown.`),
    ];
  finish(
    dialog,
    result.skipped.map((why) => notice("warn", why)),
    part("For a person to look at", result.needs_review, result.needs_review_count),
    part("Matched", result.matched, result.matched_count) || hint("It matched none of your payments."),
    part("Not matched", result.unmatched, result.unmatched_count),
    result.other_credits > 0 && hint(`Passed over: ${count(result.other_credits, "incoming payment")}.`),
  );
}

/** Makes the file, has the sandbox's bank pay it, and imports that bank's statement. */
export function sandboxBankButton() {
  async function show() {
    const queue = await get("/bank/queue");
    if (!isSandboxAccount(queue)) {
      location.hash = "#/bank";
      return;
    }
    const content = hint(
      `This makes a bank file of everything that is queued, which is ${count(queue.count, "payment")}. `,
      "The sandbox's bank pays it, and its statement is imported. With a real bank, you do those steps under Bank.",
    );
    const verb = `Pay ${money({ amount: queue.total, currency: queue.currency })}`;
    formDialog({ title: "Take it to the sandbox's bank?", content, verb }, async (values, { dialog }) => {
      const file = await demand("POST", "/bank/files", { state_token: queue.state_token });
      showImport(dialog, await importReport(await fetchFile(`/sandbox/bank/${file.id}`, { outcome: "paid" })));
    });
  }
  return (
    onSandbox() &&
    may("operator") &&
    button("Take it to the bank", () => show().catch(alertTo("The bank")), { class: "primary" })
  );
}

export const isSandboxAccount = ({ iban }) => iban === SANDBOX_IBAN;
