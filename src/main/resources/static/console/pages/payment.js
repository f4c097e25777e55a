import { demand, get } from "../core/api.js";
import { attempt, seen, unanswered } from "../core/attempts.js";
import { fullTime, money } from "../core/format.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { confirmChange, confirmMovement } from "../parts/dialogs.js";
import { choice, field } from "../parts/forms.js";
import { banner, statusBadge } from "../parts/outcome.js";
import { alarms, reader, recipient } from "../parts/payment-views.js";
import { button, card, code, columns, facts, heading, hint, link, notice, own, row } from "../parts/widgets.js";
import { decisionButtons } from "./approval-actions.js";

export const paymentPage = (id) => live(() => get(`/payments/${id}`), render);

function render(payment) {
  seen(payment);
  const { resolution } = payment;
  // A payment that nobody approved repeats its resolution as its review.
  const review = payment.review?.at === resolution?.at && !payment.hold ? undefined : payment.review;
  return [
    heading(
      `${payment.kind === "refund" ? "Refund" : "Payment"} of ${money(payment)}`,
      code(payment.id),
      actions(payment),
    ),
    banner(payment, payment.message),
    columns(
      card(
        "Details",
        facts({
          Status: row(statusBadge(payment.status), alarms(payment)),
          To: recipient(payment),
          Account: code(payment.destination),
          Payer: code(payment.customer),
          Reference: code(payment.reference),
          Invoice: code(payment.invoice_number),
          Memo: own(payment.memo),
          "Similar to": link("payments", payment.similar_to),
          Refunded: /[1-9]/.test(payment.refunded) && money({ ...payment, amount: payment.refunded }),
          "Refund of": link("payments", payment.refund_of),
          Cause: code(payment.decline_code ?? payment.cause),
        }),
      ),
      card(
        "Record",
        facts({
          Created: fullTime(payment.created_at),
          Caller: payment.caller,
          "Read by": reader(payment),
          Run: link("runs", payment.run_id),
          "Provider's id": code(payment.provider_id),
          "Rejected request": code(payment.provider_error?.request_id),
          "Held because": payment.hold?.reason,
          "First approved by": payment.hold?.first_approval?.by,
          Reviewed: review && `By ${review.by}, ${fullTime(review.at)}`,
          Reason: own(review?.reason),
          Resolved: resolution && `By ${resolution.by}, ${fullTime(resolution.at)}`,
          "Resolved because": own(resolution?.reason),
        }),
      ),
    ),
  ];
}

function actions(payment) {
  const refundable = payment.kind === "charge" && payment.status === "succeeded" && payment.refunded !== payment.amount;
  return [
    refundable && may("client") && payment.caller === session.me.name && button("Refund", () => refund(payment)),
    payment.flagged &&
      may("operator") &&
      (payment.final
        ? button("Clear the flag", () => clearFlag(payment), { class: "primary" })
        : button("Resolve", () => resolve(payment), { class: "primary" })),
    payment.status === "awaiting_approval" && decisionButtons(payment),
  ];
}

function refund(payment) {
  const path = `/payments/${payment.id}/refunds`;
  const [inDoubt] = unanswered(path);
  confirmMovement({
    title: `Refund the payment of ${money(payment)}?`,
    content: [
      inDoubt && notice("warn", "This refund was sent before, with no outcome. Send it unchanged to find out safely."),
      field(`Amount in ${payment.currency}, or empty for all that is left`, "amount", {
        inputmode: "decimal",
        value: inDoubt?.amount,
      }),
    ],
    verb: "Send the refund",
    refund: true,
    act: (values) => attempt(path, values),
  });
}

function resolve(payment) {
  const findings = { "": "Choose…", succeeded: "The money moved", failed: "The money did not move" };
  const finding = choice("What the provider's own records show", "status", findings);
  finding.querySelector("select").required = true;
  confirmChange({
    title: `Resolve ${money(payment)}`,
    content: [
      hint("“Did not move” is accepted only once the provider confirms that it can no longer pay it."),
      finding,
      field("Reason", "reason", { required: true }),
    ],
    verb: "Resolve",
    act: async (values) => (await demand("POST", `/payments/${payment.id}/resolve`, values)).message,
  });
}

const clearFlag = ({ id, status }) =>
  confirmChange({
    title: "Clear this flag?",
    content: [
      hint("The provider changed this payment after it had settled, or could not be asked. Clearing moves no money."),
      field("What was done about it", "reason", { required: true }),
    ],
    verb: "Clear the flag",
    act: async ({ reason }) => (await demand("POST", `/payments/${id}/resolve`, { status, reason })).message,
  });
