// Payment runs: the list, and the upload that starts one.
import { totalsOf } from "../core/amounts.js";
import { demand, get } from "../core/api.js";
import { count } from "../core/format.js";
import { may } from "../core/session.js";
import { fileButton } from "../parts/file-button.js";
import { listing } from "../parts/listing.js";
import { at, badge, heading, link, table } from "../parts/widgets.js";

const STATES = {
  draft: ["plain", "Not submitted"],
  awaiting_approval: ["wait", "Awaiting approval"],
  approved: ["good", "Approved"],
  cancelled: ["plain", "Cancelled"],
};

export const batchBadge = ({ status }) => badge(...STATES[status]);

const CELLS = {
  Status: batchBadge,
  Run: (batch) => link("batches", batch.id, count(batch.count, "row")),
  Total: (batch) => totalsOf(batch.totals),
  Agent: (batch) => batch.caller,
  When: (batch) => at(batch.created_at),
};

async function upload(file) {
  location.hash = `#/batches/${(await demand("POST", "/batches", file)).id}`;
}

export const batchesPage = (query) => [
  heading(
    "Payment runs",
    "A CSV file with the columns payee, amount and currency, and optionally invoice_number, memo and pay_at. Checking it moves no money.",
    may("client") && fileButton("Check a file", upload, { class: "primary" }),
  ),
  listing({
    section: "batches",
    query,
    load: (filter) => get("/batches", filter),
    render: (batches) => table(batches, CELLS),
    none: () => "No payment runs yet.",
  }),
];
