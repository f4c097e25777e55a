// The ways a payment is shown on more than one page.
import { money } from "../core/amounts.js";
import { demand } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { ageMs, ahead, duration } from "../core/format.js";
import { may } from "../core/session.js";
import { plain, statusName } from "../core/wording.js";
import { alertTo, toast } from "./dialogs.js";
import { chargedBadge } from "./outcome.js";
import { at, badge, button, code, hint, link, own, row, table, when } from "./widgets.js";

/** Most doubts are settled by the first look-ups, within seconds. */
const AGEING_MS = 5 * 60_000;

const READERS = { model: "The model", rules: "The rules reader" };

export const reader = (document) => READERS[document.decided_by];

export const ageing = (payment) =>
  payment.status === "pending" && !payment.provider_status && ageMs(doubtedSince(payment)) >= AGEING_MS;

// A payment was sent no earlier than its approval or its time.
const doubtedSince = ({ review, pay_at: payAt, created_at: created }) =>
  Math.max(...[review?.at, payAt, created].filter(Boolean).map(Date.parse));

const payeeName = (payment) => payment.payee_name ?? payment.payee ?? "the merchant";

/** With the id, since two payees can have one name. */
export function recipient({ kind, payee, payee_name: name }) {
  if (kind === "refund" || !payee) {
    return kind === "refund" ? "Back to the payer" : "The merchant";
  }
  return name ? [own(name), " ", h("span", { class: "hint" }, `(${payee})`)] : payee;
}

export const accountsOf = (payee) => row(code(payee.account), code(payee.bank_account?.iban));

/** The customer of a payment or of a choice, by name if that is known. */
export const customerOf = ({ customer, customer_name: name }) =>
  name ? [own(name), " (", code(customer), ")"] : code(customer);

/** What the bank is told, which is what an approver approves. A bank payment has no customer. */
export const bankFacts = (payment) =>
  payment.rail === "bank" && {
    "Account holder": own(payment.bank_account.holder),
    "Text for the payee": own(payment.remittance),
    Customer: null,
  };

/** A charge that was found at the provider, as plain text. Two charges of one order differ only in their time and id. */
export const chargeInWords = (charge) =>
  [
    money(charge),
    charge.order && `order ${charge.order}`,
    charge.description,
    fullTime(charge.created_at),
    charge.provider_id,
  ]
    .filter(Boolean)
    .join(", ");

/** For example, "50.00 USD to Acme". */
export const inShort = (payment) =>
  payment.kind === "refund" ? `the refund of ${money(payment)}` : [money(payment), " to ", own(payeeName(payment))];

/** Another payment, by what it was. One that this caller may not see has only its id. */
export const mention = (payment) =>
  payment.amount
    ? [link("payments", payment.id, inShort(payment)), ", ", when(payment.created_at), " ", chargedBadge(payment)]
    : ["another caller's payment, ", code(payment.id)];

export const alarms = (payment) => [
  payment.flagged && badge("bad", "Flagged"),
  ageing(payment) && badge("warn", `Unknown for ${duration(ageMs(doubtedSince(payment)))}`),
];

/** When a payment that has not settled will next move. */
export function nextMove({ status, next_attempt_at: attempt, next_check_at: check, hold }) {
  const [what, time] =
    {
      scheduled: ["Next try", attempt],
      pending: ["Next check", check],
      awaiting_approval: ["Expires", hold?.expires_at],
    }[status] ?? [];
  if (status === "scheduled" && ageMs(attempt) > 0) {
    return "Sent as soon as the provider takes it";
  }
  return time && `${what} ${ahead(time)}, ${fullTime(time)}`;
}

export function checkButton({ id, charged, rail }) {
  const check = async () => toast(plain((await demand("POST", `/payments/${id}/check`)).message));
  return (
    may("operator") &&
    charged !== "no" &&
    rail !== "bank" &&
    button("Check now", () => check().catch(alertTo("The check failed")))
  );
}

const CELLS = {
  "Charged?": chargedBadge,
  Amount: (payment) => link("payments", payment.id, money(payment)),
  To: (payment) =>
    payment.kind === "refund" && payment.customer_name ? ["Back to ", own(payment.customer_name)] : recipient(payment),
  Status: (payment) => [row(statusOf(payment), alarms(payment)), nextMove(payment) && hint(nextMove(payment))],
  Reference: (payment) => own(payment.reference ?? payment.invoice_number ?? payment.memo),
  Agent: (payment) => payment.caller,
  Ordered: (payment) => at(payment.created_at),
  Actions: (payment) => row(payment.status === "pending" && checkButton(payment)),
};

const AT_BANK = { queued: "Queued for the bank", exported: "In a bank file", accepted: "Accepted by the bank" };

export function statusOf({ status, provider_status: processing, origin, cause }) {
  if (origin === "outside") {
    return "Made at the provider";
  }
  if (AT_BANK[processing]) {
    return AT_BANK[processing];
  }
  if (processing === "approval_required") {
    return "Waits for approval at the provider";
  }
  return processing
    ? "The provider is working on it"
    : statusName(status === "cancelled" || cause === "returned" ? (cause ?? status) : status);
}

/** `more` adds columns, as `table` takes them. */
export const paymentTable = (payments, labels = Object.keys(CELLS).slice(0, -1), more = {}) =>
  table(payments, { ...Object.fromEntries(labels.map((label) => [label, CELLS[label]])), ...more });
