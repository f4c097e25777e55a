// An order as the service read it, the button that confirms it, and what came of each confirmation.
import { money } from "../core/amounts.js";
import { fullTime } from "../core/calendar.js";
import { confirm, confirmations, endedUnpaid, hide, isSettled, takeRefused } from "../core/confirmations.js";
import { h, patch } from "../core/dom.js";
import { plain } from "../core/wording.js";
import { withdrawButton } from "./approval-actions.js";
import { sandboxBankButton } from "./bank-reports.js";
import { alertTo } from "./dialogs.js";
import { outcome, safeguards } from "./outcome.js";
import {
  accountsOf,
  chargeInWords,
  customerOf,
  inShort,
  mention,
  nextMove,
  reader,
  recipient,
} from "./payment-views.js";
import { badge, button, chip, facts, hint, notice, own, row } from "./widgets.js";

const UNANSWERED = {
  charged: "unknown",
  final: false,
  detail: "The service has not said what came of it. This page keeps asking.",
};

/** For a preview that would pay, hold or refuse. `confirmed` is called as its button is pressed, and `labels` are more facts to show. */
export function orderPreview(preview, confirmed, labels = {}) {
  const element = h("section", { class: "reading stack follows", "data-key": preview.run_id });
  element.draw = () => patch(element, previewContent(preview, confirmed, labels));
  element.draw();
  return element;
}

function previewContent(preview, confirmed, labels) {
  const { decision, choices, charges, payees } = preview;
  const order = choices[0] && orderOf(choices[0]);
  const refund = order?.kind === "refund";
  const others = confirmations().filter(({ id }) => id !== preview.run_id);
  // This tab may have paid since the preview was made.
  const since =
    order && others.find((entry) => mayHavePaid(entry.payment) && isLike(entry.choice.order, order))?.payment;
  const hasEnded = others.some(({ payment }) => payment && payment.id === preview.earlier?.id && !mayHavePaid(payment));
  const earlier = since ?? (hasEnded ? null : preview.earlier);
  const unknown = earlier?.charged === "unknown" && !earlier.provider_status;
  const inDoubt = others.some((entry) => !entry.payment && !isSettled(entry));
  const payable = decision !== "refuse" && !unknown;
  const question = refund ? "Refund again?" : "Pay again?";
  const payee = payees?.find(({ id }) => id === order?.payee);

  function go() {
    confirm(preview.run_id, choices[0], since?.id);
    confirmed();
  }

  return [
    row(readiness(decision, refund, unknown, earlier || inDoubt)),
    order && h("p", { class: "amount" }, money(order)),
    decision !== "pay" && h("p", null, plain(preview.message)),
    order &&
      facts({
        To: recipient(order),
        Account: payee && accountsOf(payee),
        Customer: choices[0].customer && customerOf(choices[0]),
        "Refund of": refund && (choices[0].charge ? own(chargeInWords(choices[0].charge)) : mention(charges[0])),
        When: order.pay_at && fullTime(order.pay_at),
        ...labels,
        "Read by": reader(preview),
      }),
    safeguards(preview, preview.message),
    earlier &&
      notice("warn", [
        "There is already one like it: ",
        mention(earlier),
        h("strong", null, unknown ? " Wait for its outcome, then read this again." : payable && ` ${question}`),
      ]),
    payable &&
      inDoubt &&
      !earlier &&
      notice("warn", `An earlier request from this tab has no outcome yet. ${question}`),
    payable && row(button(verb(decision, order, earlier || inDoubt), go, { class: !earlier && !inDoubt && "primary" })),
  ];
}

const mayHavePaid = (payment) => payment && !endedUnpaid(payment);

const isLike = (one, other) =>
  ["kind", "amount", "currency", "payee", "payment_id"].every((part) => one[part] === other[part]);

export const orderOf = (choice) => ({ ...choice.order, payee_name: choice.payee_name });

function readiness(decision, refund, unknown, repeats) {
  if (decision === "refuse" || unknown) {
    return decision === "refuse" ? badge("bad", "Would be refused") : badge("warn", "It may already be paid");
  }
  if (decision === "hold") {
    return badge("wait", "Needs approval");
  }
  return repeats ? badge("warn", "May be a repeat") : badge("good", `Ready to ${refund ? "refund" : "pay"}`);
}

function verb(decision, order, again) {
  if (decision === "hold") {
    return again ? "Send another for approval" : "Send for approval";
  }
  const action = order.pay_at ? "Schedule" : order.kind === "refund" ? "Refund" : "Pay";
  return `${action} ${money(order)}${again ? " again" : ""}`;
}

/** The confirmations that match, kept up to date. */
export function confirmationList(matches) {
  const list = h("div", { class: "stack confirmations follows", "aria-live": "polite" });
  list.draw = () =>
    patch(
      list,
      confirmations()
        .filter((entry) => matches(entry) && !entry.hidden)
        .map(confirmation),
    );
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
      payment && withdrawButton(payment),
      payment?.provider_status === "queued" && sandboxBankButton(),
      mayHide && chip("Hide", () => hide(id)),
    ),
  );
}

const alerts = [];

addEventListener("confirmations", () => {
  document.querySelectorAll(".follows").forEach((element) => element.draw());
  // An alert about an earlier try would contradict the one that is being sent.
  if (confirmations().some(({ sending }) => sending)) {
    alerts.splice(0).forEach((alert) => alert.remove());
  }
  // A refusal must not be lost because the person has moved on to another page.
  takeRefused()
    .filter(
      ({ id, payment }) =>
        payment?.status !== "cancelled" && !document.querySelector(`.confirmations [data-key="${id}"]`),
    )
    .forEach(({ choice, payment, refusal }) =>
      alerts.push(alertTo(money(choice.order))(new Error(plain(payment?.message ?? refusal.detail)))),
    );
});
