// The ways a payment is shown on more than one page.
import { ageMs, duration, money, words } from "../core/format.js";
import { chargedBadge } from "./outcome.js";
import { badge, code, link, own, row, table, when } from "./widgets.js";

/** Most doubts are settled by the first look-ups, within seconds. */
const AGEING_MS = 5 * 60_000;

const READERS = { model: "The model", rules: "The rules reader", request: "Nobody: the request gave exact fields" };

export const reader = (document) => READERS[document.decided_by];

export const ageing = (payment) => payment.status === "pending" && ageMs(doubtedSince(payment)) >= AGEING_MS;

// A held payment was sent only when it was approved.
const doubtedSince = (payment) => payment.review?.at ?? payment.created_at;

export const recipient = (payment) =>
  payment.kind === "refund" ? "Back to the payer" : (own(payment.payee) ?? "The merchant");

export const alarms = (payment) => [
  payment.flagged && badge("bad", "Flagged"),
  ageing(payment) && badge("warn", `Unknown for ${duration(ageMs(doubtedSince(payment)))}`),
];

const CELLS = {
  "Charged?": chargedBadge,
  Amount: (payment) => link("payments", payment.id, money(payment)),
  To: recipient,
  Status: (payment) => row(words(payment.status), alarms(payment)),
  Reference: (payment) => code(payment.reference),
  Caller: (payment) => payment.caller,
  When: (payment) => when(payment.created_at),
};

export const paymentTable = (payments, labels = Object.keys(CELLS)) =>
  table(payments, Object.fromEntries(labels.map((label) => [label, CELLS[label]])));
