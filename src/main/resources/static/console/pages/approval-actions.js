// What a person can do about a held payment or a paused run.
import { demand, send } from "../core/api.js";
import { money } from "../core/format.js";
import { may, session } from "../core/session.js";
import { confirmChange, confirmMovement } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { recipient } from "../parts/payment-views.js";
import { button, code, facts, hint, link, own, quote } from "../parts/widgets.js";

function approvals(hold) {
  if (hold?.first_approval) {
    return `${hold.first_approval.by} has approved. A second person must too.`;
  }
  return hold?.approvals_needed > 1 && "Two people must approve.";
}

export const terms = (payment) => ({
  To: recipient(payment),
  Account: code(payment.destination),
  "Refund of": link("payments", payment.refund_of),
  Payer: code(payment.customer),
  Reference: code(payment.reference),
  Invoice: code(payment.invoice_number),
  Memo: own(payment.memo),
  "Similar to": link("payments", payment.similar_to),
  "Asked by": payment.caller,
  Approvals: approvals(payment.hold),
});

export const decisionButtons = (payment) => [
  obstacle(payment.caller) ?? button("Approve", () => approve(payment), { class: "primary" }),
  (may("operator") || !obstacle(payment.caller)) && button("Reject", () => reject(payment)),
  withdrawal(payment.caller, payment.run_id),
];

export const pauseButtons = (run) => [
  obstacle(run.caller) ?? button("Resume", () => resume(run), { class: "primary" }),
  withdrawal(run.caller, run.id),
];

/** Only spares the person a refusal: the service decides. With no callers configured, "local" approves its own. */
function obstacle(owner) {
  if (!may("approver")) {
    return hint("Deciding takes the approver role.");
  }
  return owner === session.me.name && owner !== "local" ? hint("Another approver must decide your own.") : null;
}

const withdrawal = (owner, runId) =>
  owner === session.me.name && may("client") && button("Withdraw", () => withdraw(runId));

const approve = (payment) =>
  confirmMovement({
    title: `Approve ${money(payment)}?`,
    content: [facts(terms(payment)), field("Reason (optional)", "reason")],
    verb:
      payment.hold.approvals_needed > 1 && !payment.hold.first_approval
        ? "Give the first approval"
        : `Approve and ${payment.kind === "refund" ? "refund" : "pay"}`,
    refund: payment.kind === "refund",
    act: (values) => send("POST", `/payments/${payment.id}/approve`, values),
  });

const reject = (payment) =>
  confirmChange({
    title: `Reject ${money(payment)}?`,
    content: [facts(terms(payment)), field("Reason (optional)", "reason")],
    verb: "Reject",
    danger: true,
    act: async (values) => (await demand("POST", `/payments/${payment.id}/reject`, values)).message,
  });

const resume = (run) =>
  confirmMovement({
    title: "Resume this run?",
    content: [
      quote(run.goal),
      hint("It goes on with more budget, and may then pay. Leave a field empty for the usual amount."),
      field("More model cost, in USD", "more_cost_usd", { inputmode: "decimal" }),
      field("More tokens", "more_tokens", { inputmode: "numeric" }),
    ],
    verb: "Resume the run",
    act: (values) => send("POST", `/runs/${run.id}/resume`, values),
  });

const withdraw = (runId) =>
  confirmChange({
    title: "Withdraw this request?",
    content: hint("It is cancelled, and no money moves."),
    verb: "Withdraw",
    danger: true,
    act: async () => (await demand("POST", `/runs/${runId}/cancel`)).message,
  });
