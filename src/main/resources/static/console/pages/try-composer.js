// From words to a payment in two steps: read, then pay.
import { get, messageOf, send } from "../core/api.js";
import { attempt, seen, unanswered } from "../core/attempts.js";
import { h } from "../core/dom.js";
import { money } from "../core/format.js";
import { live, stopPolling } from "../core/live.js";
import { onSandbox, session } from "../core/session.js";
import { toast } from "../parts/dialogs.js";
import { field, form, submit } from "../parts/forms.js";
import { outcome, safeguards } from "../parts/outcome.js";
import { paymentTable, reader } from "../parts/payment-views.js";
import { badge, button, card, facts, notice, own, row, stack } from "../parts/widgets.js";

const DECISIONS = {
  pay: ["good", "Ready to pay"],
  hold: ["wait", "Needs approval"],
  clarify: ["warn", "Needs an answer"],
  refuse: ["bad", "Would be refused"],
  answer: ["plain", "A question, so nothing to pay"],
};

export function composer() {
  const stage = h("div", { class: "stack stage", tabindex: -1, "aria-live": "polite" });
  let edits = 0;

  function show(...content) {
    stopPolling(stage);
    stage.replaceChildren(stack(content));
  }

  async function read(request) {
    const editsBefore = edits;
    const reply = await send("POST", "/payments/preview", request);
    if (edits === editsBefore) {
      show(reply.ok ? reading(reply.body, () => pay(request)) : notice("bad", messageOf(reply)), doubts());
    }
  }

  async function pay(request) {
    const reply = await attempt("/payments", request);
    if (!stage.isConnected) {
      toast(messageOf(reply));
      return;
    }
    const hadFocus = stage.contains(document.activeElement);
    show(reply.ok && reply.body.id && !reply.body.final ? followed(reply) : outcome(reply), doubts());
    if (hadFocus) {
      stage.focus();
    }
  }

  const doubts = () =>
    unanswered("/payments")
      .filter((request) => request.instruction)
      .map((request) =>
        form(
          null,
          () => pay(request),
          notice("warn", ["No outcome yet for “", own(request.instruction), "”"], submit("Send it again safely", "")),
        ),
      );

  // A Pay button must never sit under words other than those it was made for.
  function edited() {
    edits++;
    if (stage.querySelector(".reading")) {
      show(doubts());
    }
  }

  function fill(example) {
    entry.elements.instruction.value = example;
    edited();
    entry.requestSubmit();
  }

  const entry = form(
    { oninput: edited },
    read,
    h(
      "div",
      { class: "filters" },
      field("Instruction", "instruction", { required: true, placeholder: examples()[0] }),
      submit("Read it"),
    ),
    onSandbox() && row(examples().map((example) => button(example, () => fill(example), { class: "chip" }))),
    options(),
  );
  show(doubts());
  return card("Make a payment", entry, stage);
}

function examples() {
  const amount = (digits) =>
    session.me.default_currency === "USD" ? `$${digits}` : `${digits} ${session.me.default_currency}`;
  return [`Process payment of ${amount("50")}`, `Pay ${amount("2,500")}`, `Pay ${amount("20")} or ${amount("30")}`];
}

const options = () =>
  h(
    "details",
    null,
    h("summary", null, "Reference and payer"),
    stack(
      field("Reference, such as an invoice number", "reference"),
      field("Customer", "customer"),
      field("Saved payment method", "payment_method"),
    ),
  );

function reading(preview, pay) {
  const { decision, order } = preview;
  const verb = decision === "hold" ? "Send for approval" : order ? `Pay ${money(order)}` : "Go ahead";
  return form(
    { class: "reading stack" },
    pay,
    row(badge(...DECISIONS[decision])),
    order && h("p", { class: "amount" }, money(order)),
    !(order && decision === "pay") && h("p", null, preview.message),
    facts({ To: order && (own(order.payee) ?? "The merchant"), "Read by": reader(preview) }),
    preview.payments?.length > 0 && paymentTable(preview.payments.map(withVerdict), ["Charged?", "Amount", "When"]),
    safeguards(preview, preview.message),
    ["pay", "hold"].includes(decision) && row(submit(verb)),
  );
}

/** The payments in an answer carry only their status. */
function withVerdict(summary) {
  const charged = { succeeded: "yes", pending: "unknown" }[summary.status] ?? "no";
  return { ...summary, charged, final: summary.status !== "awaiting_approval" };
}

function followed(reply) {
  return live(
    () => get(`/payments/${reply.body.id}`),
    (payment) => {
      seen(payment);
      return outcome({ ...reply, body: payment });
    },
    { everyMs: 1000, onFailure: () => outcome(reply) },
  );
}
