// The turns between a request and its confirmation. Every turn is a preview, so no answer moves money by itself.
import { messageOf } from "../core/api.js";
import { money } from "../core/amounts.js";
import { forget, isSettled, preview } from "../core/confirmations.js";
import { focus, h } from "../core/dom.js";
import { fullTime } from "../core/format.js";
import { saved } from "../core/session.js";
import { plain } from "../core/wording.js";
import { field, form, submit } from "../parts/forms.js";
import { safeguards, statusBadge } from "../parts/outcome.js";
import { chargeInWords, inShort } from "../parts/payment-views.js";
import { orderOf, orderPreview } from "../parts/preview.js";
import { badge, button, hint, link, notice, own, row, table, when } from "../parts/widgets.js";

/** Each turn has what was `said`, and the preview that it got as its `reply`. */
const store = saved("conversation", []);
// A reply that comes after a newer turn, an edit or a confirmation is dropped.
let latest = 0;
let waiting, failure;

export const begin = (said, request) => takeTurn([], said, "/payments/preview", request);

export function drop() {
  latest++;
  waiting = failure = null;
  store.write([]);
  document.querySelector(".conversation")?.draw();
}

/** `confirmed` is called when the order's button is pressed. */
export function conversation(confirmed) {
  const element = h("div", { class: "stack conversation", "aria-live": "polite" });
  element.draw = () => element.replaceChildren(...content(confirmed).flat(Infinity).filter(Boolean));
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
  if (turn === latest) {
    [waiting, failure] = [null, !reply.ok && messageOf(reply)];
    store.write(reply.ok ? [...earlier, { said, reply: reply.body }] : earlier);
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

function content(confirmed) {
  const turns = store.read();
  const last = turns.at(-1)?.reply;
  const answer = (said, body) => takeTurn(turns, said, `/runs/${last.run_id}/answer/preview`, body);
  const spoken = (text) => h("p", { class: "said" }, own(text));
  return [
    turns.map(({ said, reply }, index) => [
      index > 0 && spoken(said),
      index === 0 && reply.document && [invoiceReading(reply.document), invoiceWarnings(reply.document)],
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
  return reply.decision === "answer" ? findings(reply) : orderPreview(reply, confirmed);
}

function question(reply, answer) {
  const option = (choice) => {
    const label = labelOf(choice, reply.charges) + distinction(choice, reply.choices);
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
      field(reply.choices.length > 0 ? "Or answer in words" : "Your answer", "answer", { required: true }),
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
function distinction({ order, payee_name: name, customer, customer_name: customerName }, choices) {
  const sharesName = choices.some((other) => other.payee_name === name && other.order.payee !== order.payee);
  const otherCustomers = choices.some((other) => other.customer !== customer);
  const details = [sharesName && order.payee, customerName, otherCustomers && customer].filter(Boolean);
  return details.length > 0 ? ` (${details.join(", ")})` : "";
}

function findings({ message, payments = [], totals }) {
  const cells = {
    Amount: (payment) => (payment.id.startsWith("pay_") ? link("payments", payment.id, money(payment)) : money(payment)),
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

const invoiceWarnings = ({ warnings = [], unread = [] }) =>
  [...warnings, ...unread].map((warning) => notice("warn", own(warning)));

function invoiceReading({ amount_due: due, currency, candidates, seller, number, evidence = {}, exact }) {
  const fields = [
    {
      id: "Amount due",
      value: due && money({ amount: due, currency: currency ?? "" }),
      words: candidates[0]?.evidence,
    },
    { id: "Seller", value: seller, words: evidence.seller },
    { id: "Number", value: number, words: evidence.number },
  ];
  const source = ({ words }) => (words ? h("q", null, own(words)) : exact && "The e-invoice's own field");
  return table(fields, {
    Invoice: ({ id }) => id,
    "Read as": ({ value }) => (value ? h("strong", null, own(value)) : "Not found"),
    "From these words": (found) => found.value && source(found),
  });
}
