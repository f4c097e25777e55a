import { money, typedMoney } from "../core/amounts.js";
import { get } from "../core/api.js";
import { period } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { readsAll, session } from "../core/session.js";
import { FIGURES, statusName } from "../core/wording.js";
import { choice, submit } from "../parts/forms.js";
import { anyOf, dayFields, exportButtons, listing, searchField } from "../parts/listing.js";
import { ageing, paymentTable } from "../parts/payment-views.js";
import { card, facts, heading, hint } from "../parts/widgets.js";

const STATUSES = ["succeeded", "pending", "scheduled", "awaiting_approval", "declined", "failed", "cancelled"];
const LABELS = { pending: "In progress or not known", cancelled: "Cancelled, rejected or expired" };
const MOST_URGENT = 10;

/** Choices in the list of statuses that are other filters of the API. */
const MARKED = {
  flagged: ["Flagged", { flagged: true }],
  disputed: ["With an open dispute", { dispute: "open" }],
  ever_disputed: ["With any dispute", { dispute: "any" }],
};

/** Filters that a link can bring. Each is shown as a field, so that none narrows the list unseen. */
const LINKED = { payee_id: "Payee's id", currency: "Currency", bank_file: "Bank file" };

export function paymentsPage(query) {
  const statuses = anyOf(STATUSES, (status) => LABELS[status] ?? statusName(status));
  Object.entries(MARKED).forEach(([name, [label]]) => (statuses[name] = label));
  return [
    heading("Payments", "Every charge and refund, and whether the money moved."),
    live(urgentPayments, attention, { everyMs: 5000 }),
    listing({
      section: "payments",
      query,
      filters: [
        searchField("Reference, memo, or any id", "q", query),
        searchField("Payee", "payee", query, { class: "short" }),
        searchField("Customer's id", "customer", query, { class: "short" }),
        searchField("Amount", "amount", query, { class: "short" }),
        readsAll() && searchField("Agent, exactly", "caller", query, { class: "short" }),
        dayFields(query),
        choice("Those days are when", "days", { "": "The money moved", ordered: "It was ordered" }, query.get("days")),
        choice("Status", "status", statuses, query.get("status")),
        choice("Kind", "kind", { "": "Any", charge: "Payments", refund: "Refunds" }, query.get("kind")),
        choice("Paid through", "rail", { "": "Any", provider: "The provider", bank: "The bank" }, query.get("rail")),
        query.has("counts_in") && choice("Counted in", "counts_in", { "": "Any", ...FIGURES }, query.get("counts_in")),
        Object.entries(LINKED).map(
          ([name, label]) => query.has(name) && searchField(label, name, query, { class: "short" }),
        ),
        submit("Search", ""),
      ],
      load: search,
      render: results,
      actions: (values) => exportButtons("/reports/payments.csv", () => filterOf(values()), "payments.csv"),
      none: (filtered, values) =>
        filtered
          ? ["No payment matches. ", isByMovement(values) && UNMOVED]
          : "No payments yet. Make one under Try it.",
    }),
  ];
}

const UNMOVED =
  "Payments that moved no money on these days are left out. To see them, choose the days when it was ordered.";

const isByMovement = ({ from, to, days }) => Boolean(from || to) && days !== "ordered";

async function search({ cursor, ...values }) {
  const filter = filterOf(values);
  // Without a period, the totals would read the whole ledger at every refresh.
  const [page, totals] = await Promise.all([
    get("/payments", { ...filter, cursor }),
    (values.from || values.to) && get("/reports/totals", filter),
  ]);
  return { ...page, totals: totals?.data };
}

function filterOf(values) {
  const { payee, payee_id: payeeId, amount, status, from, to, days, ...rest } = values;
  const dates = period(values);
  const typed = amount ? typedMoney(amount, rest.currency?.toUpperCase() ?? session.me.default_currency) : {};
  return {
    ...rest,
    ...(isByMovement(values) ? { moved_from: dates.from, moved_to: dates.to } : dates),
    ...(MARKED[status]?.[1] ?? { status }),
    payee: payeeId,
    payee_name: payee,
    amount: typed.amount,
    currency: typed.currency ?? rest.currency,
  };
}

function results(payments, { totals, values }) {
  const figure = values.counts_in ?? "net";
  const share = ({ moved, currency }) =>
    moved && h("span", { class: "moved" }, money({ amount: moved[figure], currency }));
  const more = payments.some(({ moved }) => moved) ? { [FIGURES[figure] ?? "Moved"]: share } : {};
  // The other totals of these payments would be only a part of the period's.
  const shown = values.counts_in ? [values.counts_in] : Object.keys(FIGURES);
  const sums = (total) =>
    facts(Object.fromEntries(shown.map((name) => [FIGURES[name], money({ ...total, amount: total[name] })])));
  return [
    totals?.length > 0 && h("div", { class: "sums", "data-key": "sums" }, totals.map(sums)),
    isByMovement(values) && hint(UNMOVED),
    paymentTable(payments, undefined, more),
  ];
}

/** The flagged ones, then those long in doubt, each oldest first. */
export async function urgentPayments() {
  const [flagged, pending] = await Promise.all([
    get("/payments", { flagged: true, limit: 1000 }),
    get("/payments", { status: "pending", flagged: "false", limit: 1000 }),
  ]);
  return [...flagged.data.toReversed(), ...pending.data.filter(ageing).toReversed()];
}

function attention(urgent) {
  if (urgent.length === 0) {
    return null;
  }
  const section = card(
    "Needs attention",
    hint(
      "Never pay again while an outcome is not known. A flagged payment waits for an operator: open it to resolve it.",
    ),
    paymentTable(urgent.slice(0, MOST_URGENT), ["Charged?", "Amount", "To", "Status", "Agent", "Actions"]),
    urgent.length > MOST_URGENT && hint("There are more. Choose a status below to see them all."),
  );
  section.classList.add("urgent");
  return section;
}
