// What an approver must know about a held payment. Every page and dialog that offers an approval shows it from here.
import { find, get } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { ageMs, ago } from "../core/format.js";
import { plain } from "../core/wording.js";
import { budgetUse, covers } from "./budget-views.js";
import { evidence, loadEvidence } from "./evidence.js";
import { bankFacts, customerOf, mention, recipient } from "./payment-views.js";
import { code, columns, facts, link, notice, own, quote, stack, when } from "./widgets.js";

const RECENT_CHANGE_MS = 30 * 86_400_000;
const MOST_TURNS = 6;

export const terms = (payment) => ({
  To: recipient(payment),
  "Asked by": payment.caller,
  Memo: own(payment.memo),
  Invoice: own(payment.invoice_number),
  Reference: own(payment.reference),
  "To be sent": payment.pay_at && fullTime(payment.pay_at),
  "Refund of": link("payments", payment.refund_of, "The original payment"),
  Account: payment.kind === "charge" && code(payment.destination),
  Customer: customerOf(payment),
  Order: own(payment.order),
  "Paid by": payment.reverse_transfer === false && "You. The payee keeps its money.",
  Token: code(payment.token_id),
  ...bankFacts(payment),
  Approvals: payment.status === "awaiting_approval" && approvalsSoFar(payment),
});

/** Whom it is for, and what for, in a table's cell. */
export function purpose(payment) {
  const { kind, invoice_number: invoice, order, reference, memo } = payment;
  const labels = [invoice && `Invoice ${invoice}`, order && `Order ${order}`, reference, memo].filter(Boolean);
  const customer = payment.rail !== "bank" && customerOf(payment);
  const parts = [
    kind === "refund" ? customer : recipient(payment),
    kind !== "refund" && (!payment.payee || payment.customer_name) && customer && ["From ", customer],
    ...labels.map(own),
    payment.document_sha256 && link("approvals", payment.id, "See its document"),
  ];
  return h(
    "p",
    null,
    parts.filter(Boolean).map((part, index) => [index > 0 && " · ", part]),
  );
}

export function approvalsSoFar({ hold, approval_effect: effect }) {
  const { by, reason } = hold.first_approval ?? {};
  if (effect === "first_approval") {
    return by
      ? `${by} has approved, but may no longer approve. Two people must.`
      : "None yet. Two people must approve.";
  }
  return by ? [`${by} has approved. A second person must too.`, reason && [" “", own(reason), "”"]] : "None yet.";
}

const historyPath = ({ payee, kind }) => payee && kind === "charge" && `/payees/${payee}/history?limit=100`;

/** `read` gets what is at a path, or null. */
export async function loadWarnings(payment, read = find) {
  const [similar, history] = await Promise.all([
    payment.similar_to && read(`/payments/${payment.similar_to}`),
    historyPath(payment) && read(historyPath(payment)),
  ]);
  return { similar: payment.similar_to && (similar ?? { id: payment.similar_to }), history: history?.data ?? [] };
}

export const warnings = (payment, { similar, history }) => [
  similar && notice("warn", ["It is like ", mention(similar)]),
  accountWarning(payment, history),
];

export async function loadReview(payment) {
  const [found, said, document, budgets] = await Promise.all([
    loadWarnings(payment),
    wordsBehind(payment.run_id),
    loadEvidence(payment),
    get("/budgets"),
  ]);
  return { ...found, said, document, budgets: budgets.data.filter((budget) => covers(budget, payment)) };
}

export const review = (payment, found) => [
  warnings(payment, found),
  columns(
    facts({ ...terms(payment), Asked: when(payment.created_at), Expires: fullTime(payment.hold.expires_at) }),
    stack(
      found.said.length > 0 && [h("h3", null, "The original words"), quote(found.said.join("\n"))],
      h("h3", null, "Why it waits"),
      notice("wait", plain(payment.hold.reason)),
      evidence(payment, found.document),
      found.budgets.length > 0 && h("h3", null, "Budgets, before this payment"),
      found.budgets.map((budget) =>
        budgetUse(budget, { caller: payment.caller, payee: payment.payee, customer: payment.customer }),
      ),
    ),
  ),
];

/** What the caller wrote in each turn of a conversation. An order in fields, a picked choice and a bare document have no words. */
async function wordsBehind(lastRun) {
  const said = [];
  let id = lastRun;
  for (let turn = 0; id && turn < MOST_TURNS; turn++) {
    const request = (await find(`/runs/${id}`))?.events[0]?.data.request ?? {};
    const standsForDocument = request.details?.document && /^Pay this invoice( to .*)?$/.test(request.instruction);
    said.unshift(standsForDocument ? null : (request.instruction ?? request.answer?.text));
    id = (request.confirmation ?? request.answer)?.run_id;
  }
  return said.filter(Boolean);
}

const accountOn = (rail, payee) => (rail === "bank" ? payee?.bank_account?.iban : payee?.account);

export const hasLostItsPayee = (payment, { history }) =>
  history.length > 0 && accountOn(payment.rail, history[0].after) !== payment.destination;

function accountWarning(payment, history) {
  const accountOf = (payee) => accountOn(payment.rail, payee);
  if (hasLostItsPayee(payment, { history })) {
    return notice("bad", "The payee has been removed, or has another account now. This payment cannot be approved.");
  }
  const change = history.find(({ before, after }) => after && accountOf(before) !== accountOf(after));
  if (!change || ageMs(change.at) > RECENT_CHANGE_MS) {
    return null;
  }
  const before = accountOf(change.before) ?? "not set";
  return change.before
    ? notice("warn", `${change.actor} changed the payee's account ${ago(change.at)}. It was ${before}.`)
    : notice("plain", `${change.actor} added this payee ${ago(change.at)}.`);
}
