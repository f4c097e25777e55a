// An order as the service read it, the button that confirms it, and what came of each confirmation.
import { money } from "../core/amounts.js";
import { confirm, confirmations, forget, isSettled } from "../core/confirmations.js";
import { h, patch } from "../core/dom.js";
import { fullTime } from "../core/format.js";
import { plain } from "../core/wording.js";
import { alertTo } from "./dialogs.js";
import { outcome, safeguards } from "./outcome.js";
import { chargeInWords, customerOf, inShort, mention, nextMove, reader, recipient } from "./payment-views.js";
import { badge, button, facts, hint, notice, own, row } from "./widgets.js";

const UNANSWERED = {
  charged: "unknown",
  final: false,
  detail: "The service has not said what came of it. This page keeps asking.",
};

/** For a preview that would pay, hold or refuse. `confirmed` is called as its button is pressed. */
export function orderPreview(preview, confirmed) {
  const { decision, choices, charges, earlier } = preview;
  const order = choices[0] && orderOf(choices[0]);
  const refund = order?.kind === "refund";
  const payable = decision !== "refuse";
  const inDoubt = confirmations().some((entry) => !entry.payment && !isSettled(entry));
  const question = refund ? "Refund again?" : "Pay again?";

  function go() {
    confirm(preview.run_id, choices[0]);
    confirmed();
  }

  return h(
    "section",
    { class: "reading stack", "data-key": preview.run_id },
    row(payable ? readiness(decision, refund) : badge("bad", "Would be refused")),
    order && h("p", { class: "amount" }, money(order)),
    decision !== "pay" && h("p", null, plain(preview.message)),
    order &&
      facts({
        To: recipient(order),
        Customer: choices[0].customer_name && customerOf(choices[0]),
        "Refund of": refund && (choices[0].charge ? own(chargeInWords(choices[0].charge)) : mention(charges[0])),
        When: order.pay_at && fullTime(order.pay_at),
        "Read by": preview.decided_by !== "request" && reader(preview),
      }),
    safeguards(preview, preview.message),
    earlier &&
      notice("warn", [
        "There is already one like it: ",
        mention(earlier),
        payable && h("strong", null, ` ${question}`),
      ]),
    payable &&
      inDoubt &&
      !earlier &&
      notice("warn", `An earlier request from this tab has no outcome yet. ${question}`),
    payable && row(button(verb(decision, order, earlier || inDoubt), go, { class: "primary" })),
  );
}

export const orderOf = (choice) => ({ ...choice.order, payee_name: choice.payee_name });

const readiness = (decision, refund) =>
  decision === "hold" ? badge("wait", "Needs approval") : badge("good", `Ready to ${refund ? "refund" : "pay"}`);

function verb(decision, order, again) {
  if (decision === "hold") {
    return again ? "Send another for approval" : "Send for approval";
  }
  const action = order.pay_at ? "Schedule" : order.kind === "refund" ? "Refund" : "Pay";
  return `${action} ${money(order)}${again ? " again" : ""}`;
}

/** The confirmations that match, kept up to date. */
export function confirmationList(matches) {
  const list = h("div", { class: "stack confirmations", "aria-live": "polite" });
  list.draw = () => patch(list, confirmations().filter(matches).map(confirmation));
  list.draw();
  return list;
}

function confirmation(entry) {
  const { id, choice, payment, refusal, sending } = entry;
  const order = orderOf(choice);
  const mayResend = !payment && !sending && (!refusal?.final || refusal.retryable);
  const mayHide = !sending && (payment ? payment.charged !== "unknown" || payment.provider_status : isSettled(entry));
  return h(
    "section",
    { class: "stack", "data-key": id },
    h("h3", null, order.kind === "refund" ? `Refund of ${money(order)}` : inShort(order)),
    sending && !payment
      ? notice("wait", "Sending…")
      : outcome(payment ?? refusal ?? UNANSWERED, order.kind === "refund"),
    payment && nextMove(payment) && hint(nextMove(payment)),
    mayResend && hint("Sending it again is safe, because one preview can only ever move the money once."),
    row(
      mayResend && button("Send it again safely", () => confirm(id, choice)),
      mayHide && button("Hide", () => forget((other) => other.id === id), { class: "chip" }),
    ),
  );
}

let told = new Set();

addEventListener("confirmations", () => {
  document.querySelectorAll(".confirmations").forEach((list) => list.draw());
  // A refusal must not be lost because the person has moved on to another page.
  const refused = confirmations().filter(({ payment, refusal }) =>
    payment ? payment.final && payment.charged === "no" : refusal,
  );
  refused
    .filter(({ id }) => !told.has(id) && !document.querySelector(`.confirmations [data-key="${id}"]`))
    .filter(({ payment, refusal }) => payment?.status !== "cancelled" || refusal)
    .forEach(({ choice, payment, refusal }) =>
      alertTo(money(choice.order))(new Error(plain(payment?.message ?? refusal.detail))),
    );
  told = new Set(refused.map(({ id }) => id));
});
