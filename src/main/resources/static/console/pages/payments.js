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
    live(() => get("/payments", { status: "pending", limit: 1000 }), attention, { everyMs: 5000 }),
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

function attention({ data }) {
  const urgent = data.filter((payment) => payment.flagged || ageing(payment));
  if (urgent.length === 0) {
    return null;
  }
  const flaggedThenOldest = urgent.reverse().sort((a, b) => b.flagged - a.flagged);
  const section = card(
    "Needs attention",
    hint(
      "These have no known outcome. Do not pay them again. The service has stopped asking about the flagged ones: open one to resolve it.",
    ),
    paymentTable(flaggedThenOldest.slice(0, MOST_URGENT)),
    urgent.length > MOST_URGENT && hint("There are more. Choose the status Pending below to see them all."),
  );
  section.classList.add("urgent");
  return section;
}
