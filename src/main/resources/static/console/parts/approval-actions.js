// What a person can do about a held or scheduled payment, or a paused run.
import { money, typedAmount } from "../core/amounts.js";
import { demand, send } from "../core/api.js";
import { may, session } from "../core/session.js";
import { plain } from "../core/wording.js";
import { hasLostItsPayee, loadReview, review, terms } from "./approval-review.js";
import { alertTo, confirmChange, confirmMovement, finish, showDialog } from "./dialogs.js";
import { field } from "./forms.js";
import { button, facts, hint, quote } from "./widgets.js";

/** `found` has the payment's warnings, if they have been read. */
export function decisionButtons(payment, found) {
  const held = payment.status === "awaiting_approval";
  return [
    held && !(found && hasLostItsPayee(payment, found)) && (obstacleTo(payment) ?? approveButton(payment)),
    mayReject(payment) && button("Reject", () => reject(payment)),
    withdrawButton(payment),
  ];
}

export const mayReject = (payment) => may("operator") || !obstacle(payment.caller);

/** Why this person cannot approve the payment, or null. */
export function obstacleTo(payment) {
  const approvedByMe = payment.hold.first_approval?.by === session.me.name;
  return obstacle(payment.caller) ?? (approvedByMe ? hint("You have approved it.") : null);
}

/** A flagged bank payment may be at the bank already. */
export const canBeWithdrawn = (payment) =>
  (["awaiting_approval", "scheduled"].includes(payment.status) || payment.provider_status === "queued") &&
  !(payment.rail === "bank" && payment.flagged);

export const withdrawButton = (payment) =>
  isMine(payment) &&
  canBeWithdrawn(payment) &&
  button("Withdraw", () => withdraw(payment.run_id, money(payment), facts(terms(payment))));

const approveButton = (payment, label = "Approve") =>
  button(label, () => approve(payment).catch(alertTo("The approval could not be shown")), { class: "primary" });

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

export function approvalVerb({ approval_effect: effect, kind, rail }) {
  const action = kind === "refund" ? "refund" : rail === "bank" ? "queue for the bank" : "pay";
  return (
    { first_approval: "Give the first approval", schedule: "Approve and schedule" }[effect] ?? `Approve and ${action}`
  );
}

export const sendApproval = ({ id, state_token }, reason) =>
  send("POST", `/payments/${id}/approve`, { reason, state_token });

async function approve(payment) {
  const found = await loadReview(payment);
  if (hasLostItsPayee(payment, found)) {
    finish(showDialog(`The payment of ${money(payment)}`), review(payment, found));
    return;
  }
  confirmMovement({
    title: `Approve ${payment.kind === "refund" ? "the refund of " : ""}${money(payment)}?`,
    content: [review(payment, found), field("Reason (optional)", "reason", { autofocus: true })],
    verb: approvalVerb(payment),
    refund: payment.kind === "refund",
    subject: {
      path: `/payments/${payment.id}`,
      shown: payment,
      state: (now) => now.state_token,
      again: (now) => now.state_token && !obstacleTo(now) && approveButton(now, "Review it again"),
    },
    act: ({ reason }) => sendApproval(payment, reason),
  });
}

const reject = (payment) =>
  confirmChange({
    title: `Reject ${money(payment)}?`,
    content: [facts(terms(payment)), field("Reason (optional)", "reason")],
    verb: "Reject",
    subject: { path: `/payments/${payment.id}`, shown: payment, state: (now) => now.status },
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
      send("POST", `/runs/${run.id}/resume`, {
        more_cost_usd: typedAmount(cost, "USD"),
        more_tokens: typedAmount(tokens),
      }),
  });

const withdraw = (runId, what, details) =>
  confirmChange({
    title: `Withdraw ${what}?`,
    content: [details, hint("It is cancelled, and no money moves.")],
    verb: "Withdraw",
    danger: true,
    act: async () => plain((await demand("POST", `/runs/${runId}/cancel`)).message),
  });
