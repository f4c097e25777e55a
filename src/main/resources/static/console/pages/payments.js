import { get } from "../core/api.js";
import { words } from "../core/format.js";
import { live } from "../core/live.js";
import { choice, field, submit } from "../parts/forms.js";
import { listing } from "../parts/listing.js";
import { ageing, paymentTable } from "../parts/payment-views.js";
import { card, heading, hint } from "../parts/widgets.js";

const STATUSES = ["succeeded", "pending", "awaiting_approval", "declined", "failed", "cancelled"];
const MOST_URGENT = 10;

export function paymentsPage(query) {
  const statuses = {
    "": "Any",
    ...Object.fromEntries(STATUSES.map((status) => [status, words(status)])),
    flagged: "Flagged",
  };
  return [
    heading("Payments", "Every charge and refund, and whether the money moved."),
    live(urgentPayments, attention, { everyMs: 5000 }),
    listing({
      section: "payments",
      filters: [
        field("Payment id or reference", "q", { type: "search", value: query.get("q") }),
        choice("Status", "status", statuses, query.get("status")),
        submit("Search", ""),
      ],
      load: search,
      render: paymentTable,
      none: (filtered) =>
        filtered
          ? "No payment matches. An id or a reference must be exact."
          : "No payments yet. Make one under Try it.",
    }),
  ];
}

async function search({ q, status, cursor }) {
  if (/^pay_\w+$/.test(q)) {
    try {
      return { data: [await get(`/payments/${q}`)] };
    } catch (failure) {
      // A reference may look like an id.
      if (failure.status !== 404) {
        throw failure;
      }
    }
  }
  return get("/payments", { reference: q, cursor, ...(status === "flagged" ? { flagged: true } : { status }) });
}

/** The flagged ones, then those long in doubt, each oldest first. */
async function urgentPayments() {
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
    paymentTable(urgent.slice(0, MOST_URGENT)),
    urgent.length > MOST_URGENT && hint("There are more. Choose Flagged or Pending below to see them all."),
  );
  section.classList.add("urgent");
  return section;
}
