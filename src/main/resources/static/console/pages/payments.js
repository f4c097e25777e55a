import { download, find, get } from "../core/api.js";
import { typedAmount } from "../core/amounts.js";
import { period } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { statusName } from "../core/wording.js";
import { alertTo } from "../parts/dialogs.js";
import { choice, submit } from "../parts/forms.js";
import { anyOf, dayFields, listing, searchField } from "../parts/listing.js";
import { ageing, paymentTable } from "../parts/payment-views.js";
import { button, card, heading, hint } from "../parts/widgets.js";

const STATUSES = ["succeeded", "pending", "scheduled", "awaiting_approval", "declined", "failed", "cancelled"];
const LABELS = { pending: "In progress or not known", cancelled: "Cancelled, rejected or expired" };
const MOST_URGENT = 10;
const MOST_NAMED = 5;

export function paymentsPage(query) {
  const statuses = { ...anyOf(STATUSES, (status) => LABELS[status] ?? statusName(status)), flagged: "Flagged" };
  return [
    heading("Payments", "Every charge and refund, and whether the money moved."),
    live(urgentPayments, attention, { everyMs: 5000 }),
    listing({
      section: "payments",
      query,
      filters: [
        searchField("Part of a reference or memo, or an id", "q", query),
        searchField("Payee", "payee", query, { class: "short" }),
        searchField("Amount", "amount", query, { class: "short", inputmode: "decimal" }),
        may("approver", "operator", "admin") && searchField("Agent", "caller", query, { class: "short" }),
        dayFields(query),
        choice("Status", "status", statuses, query.get("status")),
        choice("Kind", "kind", { "": "Any", charge: "Payments", refund: "Refunds" }, query.get("kind")),
        choice("Paid through", "rail", { "": "Any", provider: "The provider", bank: "The bank" }, query.get("rail")),
        query.has("bank_file") && searchField("Bank file", "bank_file", query),
        submit("Search", ""),
      ],
      load: search,
      render: paymentTable,
      actions: (values) => !isId(values.q) && button("Export as CSV", () => exportAll(values)),
      none: (filtered) => (filtered ? "No payment matches." : "No payments yet. Make one under Try it."),
    }),
  ];
}

const isId = (text) => /^pay_\w{26}$/.test(text);

async function search({ cursor, ...values }) {
  const payment = isId(values.q) && (await find(`/payments/${values.q}`));
  if (payment) {
    return { data: [payment] };
  }
  const { why, ...filter } = await filterOf(values);
  return why ? { data: [], why } : get("/payments", { ...filter, cursor });
}

/** Every page of what is shown, and not only this one. */
const exportAll = (values) =>
  filterOf(values)
    .then((filter) => download("/reports/payments.csv", filter, "payments.csv"))
    .catch(alertTo("The export failed"));

/** The API's filter, or `why` there is none. */
async function filterOf({ payee, amount, status, ...rest }) {
  try {
    return {
      ...rest,
      ...period(rest),
      ...(status === "flagged" ? { flagged: true } : { status }),
      amount: typedAmount(amount),
      ...(payee && (await payeeFilter(payee))),
    };
  } catch (failure) {
    return failure.status === undefined ? { why: failure.message } : Promise.reject(failure);
  }
}

async function payeeFilter(name) {
  const { data } = await get("/payees", { q: name, limit: 100 });
  const same = (other) => other.localeCompare(name, "en", { sensitivity: "base" }) === 0;
  const [byId] = data.filter((payee) => same(payee.id));
  const exact = byId ? [byId] : data.filter((payee) => [payee.name, ...payee.aliases].some(same));
  const matches = exact.length > 0 ? exact : data;
  if (matches.length > 1) {
    const names = matches.slice(0, MOST_NAMED).map((payee) => `${payee.name} (${payee.id})`);
    return { why: `Several payees match, such as ${names.join(", ")}. Type more of the name, or its id.` };
  }
  // A payee that has been removed is still found by its id.
  return { payee: matches[0]?.id ?? name };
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
