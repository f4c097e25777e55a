// What a person can do about one payment.
import { isZero, money, moneyOf, typedAmount } from "../core/amounts.js";
import { demand, messageOf } from "../core/api.js";
import { forget, isSettled, preview } from "../core/confirmations.js";
import { h } from "../core/dom.js";
import { may, session } from "../core/session.js";
import { plain } from "../core/wording.js";
import { canBeWithdrawn, decisionButtons } from "../parts/approval-actions.js";
import { confirmChange, finish, formDialog } from "../parts/dialogs.js";
import { choice, field } from "../parts/forms.js";
import { checkButton } from "../parts/payment-views.js";
import { confirmationList, orderPreview } from "../parts/preview.js";
import { button, hint } from "../parts/widgets.js";

export function paymentActions(payment) {
  const { name, tools, refunds_for: others } = session.me;
  const mayRefund = may("client") && tools.includes("refund_payment") && [name, ...others].includes(payment.caller);
  const held = payment.status === "awaiting_approval";
  return [
    mayRefund && !isZero(payment.refundable) && button("Refund", () => refund(payment)),
    checkButton(payment),
    payment.flagged && may("operator") && flagButton(payment),
    held && h("a", { href: `#/approvals/${payment.id}` }, "Review it"),
    canBeWithdrawn(payment) && decisionButtons(payment),
  ];
}

function flagButton(payment) {
  const [label, act] =
    payment.rail === "bank"
      ? ["Resolve", resolveAtBank]
      : payment.final
        ? ["Clear the flag", clearFlag]
        : ["Resolve", resolve];
  return button(label, () => act(payment), { class: "primary" });
}

function refund(charge) {
  let edits = 0;

  // A Refund button must never sit under another amount than its own.
  function oninput({ result, go }) {
    edits++;
    result.replaceChildren();
    go.hidden = false;
  }

  async function read({ amount, memo }, { dialog, result, go }) {
    const before = edits;
    const reply = await preview(`/payments/${charge.id}/refunds/preview`, {
      amount: typedAmount(amount, charge.currency),
      memo,
    });
    if (!reply.ok) {
      throw new Error(messageOf(reply));
    }
    if (edits !== before) {
      return;
    }
    if (reply.body.decision === "clarify") {
      throw new Error(plain(reply.body.message));
    }
    forget((entry) => isSettled(entry) && entry.choice.order.payment_id === charge.id);
    const confirmed = () =>
      finish(
        dialog,
        confirmationList(({ id }) => id === reply.body.run_id),
      );
    result.replaceChildren(orderPreview(reply.body, confirmed));
    result.scrollIntoView({ block: "nearest" });
    go.hidden = reply.body.decision !== "refuse";
    if (go.hidden) {
      dialog.querySelector("input").focus();
    }
  }

  const content = [
    hint(`${moneyOf(charge, "refundable")} of it can still be refunded.`),
    field(`Amount in ${charge.currency}, or empty for all that is left`, "amount", { inputmode: "decimal" }),
    field("Memo (optional)", "memo"),
  ];
  formDialog({ title: `Refund the payment of ${money(charge)}`, content, verb: "Preview the refund", oninput }, read);
}

const resolve = (payment) =>
  askForFinding(
    payment,
    choice("What the provider's own records show", "status", {
      "": "Choose…",
      succeeded: "The money moved",
      failed: "The money did not move",
    }),
    "“Did not move” is accepted only once the provider confirms that it can no longer pay it.",
  );

function resolveAtBank(payment) {
  const paid = payment.status === "succeeded";
  const unchanged = payment.bank_file
    ? "Nothing yet: keep waiting"
    : "The bank does not have it: let it go into a file";
  const findings = {
    "": "Choose…",
    ...(!paid && { succeeded: "Our account was debited" }),
    ...((paid || !payment.final) && {
      failed: paid ? "The money came back" : "It is unpaid, and the bank will not pay it",
    }),
    [payment.status]: payment.final ? "Its status is right: clear the flag" : unchanged,
  };
  askForFinding(
    payment,
    choice("What your bank shows", "status", findings),
    "The service cannot ask the bank. An unpaid payment frees its invoice, which can then be paid again.",
  );
}

function askForFinding(payment, finding, advice) {
  finding.querySelector("select").required = true;
  confirmChange({
    title: `Resolve ${money(payment)}`,
    content: [hint(advice), finding, field("Reason", "reason", { required: true })],
    verb: "Resolve",
    subject: flagOf(payment),
    act: async (values) => plain((await demand("POST", `/payments/${payment.id}/resolve`, values)).message),
  });
}

/** A finding answers the flag that was shown, and not a newer one. */
const flagOf = (payment) => ({
  path: `/payments/${payment.id}`,
  shown: payment,
  state: (now) => [now.status, now.flag_reason, now.dispute?.status, now.provider_status],
});

const clearFlag = (payment) =>
  confirmChange({
    title: "Clear this flag?",
    content: [hint("Clearing the flag moves no money."), field("What was done about it", "reason", { required: true })],
    verb: "Clear the flag",
    subject: flagOf(payment),
    act: async ({ reason }) => {
      await demand("POST", `/payments/${payment.id}/resolve`, { status: payment.status, reason });
      return "The flag is cleared.";
    },
  });
