// What a person can do about a held or scheduled payment, or a paused run.
import { demand, send } from "../core/api.js";
import { money, typedAmount } from "../core/amounts.js";
import { fullTime } from "../core/format.js";
import { may, session } from "../core/session.js";
import { plain } from "../core/wording.js";
import { confirmChange, confirmMovement } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { bankFacts, customerOf, recipient } from "../parts/payment-views.js";
import { button, code, facts, hint, link, own, quote } from "../parts/widgets.js";

function approvals(hold) {
  if (hold?.first_approval) {
    const { by, reason } = hold.first_approval;
    return [`${by} has approved. A second person must too.`, reason && [" “", own(reason), "”"]];
  }
  return hold && (hold.approvals_needed > 1 ? "None yet. Two people must approve." : "None yet.");
}

export const terms = (payment) => ({
  To: recipient(payment),
  "Asked by": payment.caller,
  Memo: own(payment.memo),
  Invoice: own(payment.invoice_number),
  Reference: own(payment.reference),
  "To be sent": payment.pay_at && fullTime(payment.pay_at),
  "Refund of": link("payments", payment.refund_of, "The original payment"),
  Account: payment.kind === "charge" && code(payment.destination),
  Customer: customerOf(payment),
  Order: own(payment.order),
  "Paid by": payment.reverse_transfer === false && "You. The payee keeps its money.",
  Token: code(payment.token_id),
  ...bankFacts(payment),
  Approvals: payment.status === "awaiting_approval" && approvals(payment.hold),
});

export function decisionButtons(payment) {
  const held = payment.status === "awaiting_approval";
  const approvedByMe = payment.hold?.first_approval?.by === session.me.name && hint("You have approved it.");
  return [
    held &&
      (obstacle(payment.caller) ?? (approvedByMe || button("Approve", () => approve(payment), { class: "primary" }))),
    (may("operator") || !obstacle(payment.caller)) && button("Reject", () => reject(payment)),
    isMine(payment) && button("Withdraw", () => withdraw(payment.run_id, money(payment), facts(terms(payment)))),
  ];
}

export const pauseButtons = (run) => [
  obstacle(run.caller) ?? button("Resume", () => resume(run), { class: "primary" }),
  isMine(run) && button("Withdraw", () => withdraw(run.id, "this request", quote(run.goal))),
];

/** Only spares the person a refusal: the service decides. With no callers configured, "local" approves its own. */
export function obstacle(owner) {
  if (!may("approver")) {
    return hint("Deciding takes the approver role.");
  }
  return owner === session.me.name && owner !== "local" ? hint("Another approver must decide your own.") : null;
}

const isMine = ({ caller }) => caller === session.me.name && may("client");

function approvalVerb({ hold, pay_at: payAt, kind, rail }) {
  if (hold.approvals_needed > 1 && !hold.first_approval) {
    return "Give the first approval";
  }
  const action = kind === "refund" ? "refund" : rail === "bank" ? "queue for the bank" : "pay";
  return `Approve and ${Date.parse(payAt) > Date.now() ? "schedule" : action}`;
}

const approve = (payment) =>
  confirmMovement({
    title: `Approve ${money(payment)}?`,
    content: [facts(terms(payment)), field("Reason (optional)", "reason")],
    verb: approvalVerb(payment),
    refund: payment.kind === "refund",
    act: (values) => send("POST", `/payments/${payment.id}/approve`, { ...values, state_token: payment.state_token }),
  });

const reject = (payment) =>
  confirmChange({
    title: `Reject ${money(payment)}?`,
    content: [facts(terms(payment)), field("Reason (optional)", "reason")],
    verb: "Reject",
    danger: true,
    act: async (values) => plain((await demand("POST", `/payments/${payment.id}/reject`, values)).message),
  });

const resume = (run) =>
  confirmMovement({
    title: "Resume this run?",
    content: [
      quote(run.goal),
      hint("It goes on with more budget, and may then pay. Leave a field empty for the usual amount."),
      field("More model cost, in USD", "cost", { inputmode: "decimal" }),
      field("More tokens", "tokens", { inputmode: "numeric" }),
    ],
    verb: "Resume the run",
    act: ({ cost, tokens }) =>
      send("POST", `/runs/${run.id}/resume`, { more_cost_usd: typedAmount(cost), more_tokens: typedAmount(tokens) }),
  });

const withdraw = (runId, what, details) =>
  confirmChange({
    title: `Withdraw ${what}?`,
    content: [details, hint("It is cancelled, and no money moves.")],
    verb: "Withdraw",
    danger: true,
    act: async () => plain((await demand("POST", `/runs/${runId}/cancel`)).message),
  });
