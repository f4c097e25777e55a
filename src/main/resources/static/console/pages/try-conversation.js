// The turns between a request and its confirmation. Every turn is a preview, so no answer moves money by itself.
import { money } from "../core/amounts.js";
import { messageOf } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { forget, isSettled, preview } from "../core/confirmations.js";
import { focus, h } from "../core/dom.js";
import { saved } from "../core/session.js";
import { plain } from "../core/wording.js";
import { loadPreviewed } from "../parts/evidence.js";
import { field, form, submit } from "../parts/forms.js";
import { safeguards, statusBadge } from "../parts/outcome.js";
import { chargeInWords, inShort } from "../parts/payment-views.js";
import { orderOf, orderPreview } from "../parts/preview.js";
import { badge, button, hint, link, notice, own, row, table, when } from "../parts/widgets.js";
import { invoiceReading } from "./try-invoice.js";
import { order } from "./try-order.js";

/** Each turn has what was `said`, and the preview that it got as its `reply`. */
const store = saved("conversation", []);
const LONGEST_SHOWN = 100_000;
// A reply that comes after a newer turn, an edit or a confirmation is dropped.
let latest = 0;
let waiting, failure, unsent;

export const begin = (said, request) => takeTurn([], said, "/payments/preview", request);

export function drop() {
  latest++;
  waiting = failure = unsent = null;
  store.write([]);
  document.querySelector(".conversation")?.draw();
}

/** `actions.confirmed` is called when the order's button is pressed, and `actions.readAgain` when its seller has been added. */
export function conversation(actions) {
  const element = h("div", { class: "stack conversation", "aria-live": "polite" });
  element.draw = () => element.replaceChildren(...content(actions).flat(Infinity).filter(Boolean));
  element.draw();
  return element;
}

async function takeTurn(earlier, said, path, body) {
  const turn = ++latest;
  forget(isSettled);
  store.write(earlier);
  [waiting, failure] = [said, null];
  redraw();
  const reply = await preview(path, body);
  const kept = body.document && reply.ok ? await loadPreviewed(reply.body.run_id) : null;
  if (turn === latest) {
    [waiting, failure, unsent] = [null, !reply.ok && messageOf(reply), !reply.ok && body.text];

    store.write(
      reply.ok
        ? [...earlier, { said, reply: { ...reply.body, kept: kept && { text: kept.text.slice(0, LONGEST_SHOWN) } } }]
        : earlier,
    );
    redraw();
  }
}

function redraw() {
  const element = document.querySelector(".conversation");
  const hadFocus = element?.contains(document.activeElement);
  element?.draw();
  if (hadFocus) {
    focus(element);
  }
  element?.lastChild?.scrollIntoView({ block: "nearest" });
}

function content({ confirmed, readAgain }) {
  const turns = store.read();
  const last = turns.at(-1)?.reply;
  const answer = (said, body) => takeTurn(turns, said, `/runs/${last.run_id}/answer/preview`, body);
  const spoken = (text) => h("p", { class: "said" }, own(text));
  return [
    turns.map(({ said, reply }, index) => [
      index > 0 && spoken(said),
      index === 0 && reply.document && invoiceReading(reply, readAgain),
      (reply !== last || waiting) && h("p", { class: "asked" }, plain(reply.message)),
    ]),
    failure && notice("bad", failure),
    waiting ? [turns.length > 0 && spoken(waiting), hint("Reading…")] : last && current(last, answer, confirmed),
  ];
}

function current(reply, answer, confirmed) {
  if (reply.decision === "clarify") {
    return question(reply, answer);
  }
  return reply.decision === "answer" ? findings(reply) : orderPreview(reply, confirmed, labelsOfOrder());
}

function labelsOfOrder() {
  const { reference, memo, invoice } = order.values();
  return { Reference: own(reference), Memo: own(memo), "Pays the invoice": own(invoice) };
}

function question(reply, answer) {
  const option = (choice) => {
    const label = labelOf(choice, reply.charges) + distinction(choice, reply);
    return h(
      "li",
      null,
      button(label, () => answer(label, { choice: choice.id })),
      choice.evidence !== choice.order.payment_id && hint("From “", own(choice.evidence), "”"),
    );
  };
  return h(
    "section",
    { class: "reading stack" },
    row(badge("warn", "Needs an answer")),
    h("p", null, plain(reply.message)),
    safeguards(reply, reply.message),
    reply.choices.length > 0 && h("ol", { class: "choices" }, reply.choices.map(option)),
    form(
      { class: "filters" },
      ({ answer: text }) => text && answer(text, { text }),
      field(reply.choices.length > 0 ? "Or answer in words" : "Your answer", "answer", {
        required: true,
        value: unsent,
      }),
      submit("Answer", ""),
    ),
  );
}

function labelOf(choice, charges) {
  const order = orderOf(choice);
  const text = (parts) => h("span", null, parts).textContent;
  const charge = charges.find(({ id }) => id === order.payment_id);
  const stored = charge?.amount ? `${text(inShort(charge))}, ${fullTime(charge.created_at)}` : order.payment_id;
  const what = choice.charge ? chargeInWords(choice.charge) : stored;
  const label = order.kind === "refund" ? `Refund ${money(order)} of ${what}` : text(inShort(order));
  return order.pay_at ? `${label}, on ${fullTime(order.pay_at)}` : label;
}

/** What tells apart the choices of different customers, and of payees who share a name. */
function distinction({ order, payee_name: name, customer, customer_name: customerName }, { choices, payees }) {
  const sharesName = choices.some((other) => other.payee_name === name && other.order.payee !== order.payee);
  const otherCustomers = choices.some((other) => other.customer !== customer);
  const payee = sharesName && payees.find(({ id }) => id === order.payee);
  const details = [
    sharesName && order.payee,
    payee && (payee.bank_account?.iban ?? payee.account),
    customerName,
    otherCustomers && customer,
  ].filter(Boolean);
  return details.length > 0 ? ` (${details.join(", ")})` : "";
}

function findings({ message, payments = [], totals }) {
  const cells = {
    Amount: (payment) =>
      payment.id.startsWith("pay_") ? link("payments", payment.id, money(payment)) : money(payment),
    Status: (payment) => statusBadge(payment.status),
    When: (payment) => when(payment.created_at),
  };
  return h(
    "section",
    { class: "reading stack" },
    row(badge("plain", "A question, so nothing to pay")),
    payments.length > 0 && !totals ? table(payments, cells) : h("p", null, plain(message)),
  );
}
