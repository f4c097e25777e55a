// Every payment and refund is previewed, and then confirmed by the id of that preview. The service lets one preview
// make at most one payment, so the console never has to guess whether a request is new.
import { find, send } from "./api.js";
import { saved } from "./session.js";

const FOLLOW_MS = 1000;
// A payment that waits for a person, a time or a bank does not change from one second to the next.
const SLOW_FOLLOW_MS = 5000;

/**
 * What this tab has confirmed. Each has the preview's `id` and `choice`, and then its `payment` or the last `refusal`.
 * `unanswered` counts the requests that got no definite reply.
 */
const store = saved("confirmations", []);
const sending = new Set();
let writtenAt = 0;

addEventListener("written", () => (writtenAt = Date.now()));

export const confirmations = () => store.read().map((entry) => ({ ...entry, sending: sending.has(entry.id) }));

export const isSettled = ({ payment, refusal }) => Boolean((payment ?? refusal)?.final);

export const forget = (matches) => save(store.read().filter((entry) => !matches(entry)));

/** A preview comes with what it names: `earlier` is a similar payment, `charges` are those it may refund, and `payees` are those of its choices. */
export async function preview(path, body) {
  const reply = await send("POST", path, body);
  if (!reply.ok) {
    return reply;
  }
  const { similar_to: similar, choices } = reply.body;
  const payment = async (id) => (await find(`/payments/${id}`).catch(() => null)) ?? { id };
  // A choice that came from a search for charges describes its own charge.
  const refunded = [...new Set(choices.map(({ order, charge }) => !charge && order.payment_id).filter(Boolean))];
  const ids = [...new Set(choices.map(({ order }) => order.kind === "charge" && order.payee).filter(Boolean))];
  const [earlier, charges, payees] = await Promise.all([
    similar && payment(similar),
    Promise.all(refunded.map(payment)),
    Promise.all(ids.map((id) => find(`/payees/${id}`).catch(() => null))),
  ]);
  return { ...reply, body: { ...reply.body, earlier, charges, payees: payees.filter(Boolean) } };
}

/** It is still remembered, so that a preview of the same order goes on asking "Pay again?". */
export const hide = (id) => change(id, () => ({ hidden: true }));

/** The service refuses it if a payment like it has been made since its preview, other than the one that was `shown`. */
export async function confirm(id, choice, shown) {
  if (sending.has(id)) {
    return;
  }
  if (!store.read().some((entry) => entry.id === id)) {
    store.write([{ id, choice, unanswered: 0 }, ...store.read()]);
  }
  sending.add(id);
  change(id, ({ unanswered }) => ({ unanswered: unanswered + 1, refusal: null, told: false }));
  const askedAt = Date.now();
  const since = shown?.slice(4) > id.slice(4) ? shown : id;
  const { ok, body } = await send("POST", `/runs/${id}/answer`, { choice: choice.id, unless_repeated_since: since });
  sending.delete(id);
  // After an outage the same preview may be tried again, so the payment that failed is not its last word.
  const payment = ok ? body.id && body : !(body.retryable && body.final) && body.payment;
  if (payment) {
    learn(id, payment, askedAt);
  } else {
    change(id, ({ unanswered }) => ({ unanswered: unanswered - (body.final ? 1 : 0), refusal: body }));
  }
}

export const endedUnpaid = (payment) => payment.final && payment.charged === "no";

/** Returns the confirmations that have ended unpaid, each only once. */
export function takeRefused() {
  const isNews = ({ told, payment, refusal }) => !told && (payment ? endedUnpaid(payment) : refusal);
  const news = store.read().filter(isNews);
  store.write(store.read().map((entry) => (isNews(entry) ? { ...entry, told: true } : entry)));
  return news;
}

/** Keeps asking about whatever may still change. It only reads, so a reload never sends a payment. */
export async function followConfirmations() {
  if (!document.hidden) {
    await Promise.allSettled(store.read().filter(isDue).map(lookUp));
  }
  setTimeout(followConfirmations, FOLLOW_MS);
}

function isDue({ payment, unanswered, askedAt }) {
  if (!payment) {
    return unanswered > 0;
  }
  const slow = payment.status !== "pending" || payment.provider_status;
  return !payment.final && (!slow || askedAt <= writtenAt || Date.now() - askedAt >= SLOW_FOLLOW_MS);
}

async function lookUp({ id, payment }) {
  const askedAt = Date.now();
  const found = await find(payment && payment.status !== "pending" ? `/payments/${payment.id}` : `/runs/${id}/payment`);
  if (found) {
    learn(id, found, askedAt);
  } else if (payment) {
    // Its attempt failed with no charge, which frees the preview.
    const ended = await find(`/payments/${payment.id}`);
    ended && learn(id, ended, askedAt);
  }
}

/** A late reply never replaces a final outcome, nor the answer to a later question. */
function learn(id, payment, askedAt) {
  change(id, (known) => {
    const isNews =
      !known.payment ||
      (known.payment.id === payment.id
        ? !known.payment.final && (payment.final || askedAt >= known.askedAt)
        : payment.id > known.payment.id);
    return isNews ? { payment, askedAt } : {};
  });
}

function change(id, changes) {
  save(store.read().map((entry) => (entry.id === id ? { ...entry, ...changes(entry) } : entry)));
}

function save(entries) {
  store.write(entries);
  dispatchEvent(new Event("confirmations"));
}
