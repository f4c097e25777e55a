import { find, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, period, spending } from "../core/format.js";
import { brakeName, statusName } from "../core/wording.js";
import { choice, submit } from "../parts/forms.js";
import { anyOf, dayFields, listing, searchField } from "../parts/listing.js";
import { statusBadge } from "../parts/outcome.js";
import { code, heading, link, own, table, when } from "../parts/widgets.js";

const OUTCOMES = `succeeded pending scheduled awaiting_approval paused declined failed cancelled expired circuit_open
  policy_denied needs_clarification run_stopped model_unavailable duplicate_reference duplicate_invoice duplicate_payment
  answered previewed`.split(/\s+/);

// A payment that expires is cancelled. Only a paused run ends as expired.
const LABELS = { cancelled: "Cancelled, rejected or expired", expired: "Paused and never resumed" };

const LONGEST_GOAL = 120;

const CELLS = {
  Outcome: (run) => statusBadge(run.outcome),
  Request: (run) =>
    link(
      "runs",
      run.id,
      own(shortened(run.goal)) ?? (run.requests ? `${count(run.requests, "request")}, only counted` : code(run.id)),
    ),
  Brakes: (run) => [...new Set(run.breakers?.map(({ name }) => brakeName(name)))].join(", "),
  Model: (run) => run.tokens > 0 && spending(run),
  Agent: (run) => run.caller,
  When: (run) => when(run.created_at),
};

export const runsPage = (query) => [
  heading("Runs", "The record of every request: what was read, checked and decided."),
  listing({
    section: "runs",
    query,
    filters: [
      searchField("Part of a reference, or an id", "q", query),
      dayFields(query),
      brakeChoice(query.get("breaker")),
      choice(
        "Outcome",
        "outcome",
        anyOf(OUTCOMES, (outcome) => LABELS[outcome] ?? statusName(outcome)),
        query.get("outcome"),
      ),
      submit("Search", ""),
    ],
    load: search,
    render: (runs) => table(runs, CELLS),
    none: (filtered) => (filtered ? "No run matches." : "No runs yet. Every request under Try it makes one."),
  }),
];

/** Offers the brakes and circuits that have ever fired. */
function brakeChoice(chosen) {
  const element = choice("Brake that fired", "breaker", anyOf([chosen].filter(Boolean), brakeName), chosen);
  const add = ({ data }) =>
    new Set(data.map(({ breaker }) => breaker)).forEach(
      (name) => name === chosen || element.lastChild.append(h("option", { value: name }, brakeName(name))),
    );
  // If the service is down, the list below says so.
  get("/runs/patterns").then(add, () => {});
  return element;
}

async function search({ q, ...filter }) {
  if (!q) {
    return get("/runs", { ...filter, ...period(filter) });
  }
  const page = await runIdsFor(q, filter);
  const runs = await Promise.all(page.data.map((id) => find(`/runs/${id}`)));
  const matches = (run) =>
    run &&
    (!filter.outcome || run.outcome === filter.outcome) &&
    (!filter.breaker || run.breakers?.some(({ name }) => name === filter.breaker));
  return { ...page, data: runs.filter(matches) };
}

async function runIdsFor(q, filter) {
  if (/^run_\w{26}$/.test(q)) {
    return { data: [q] };
  }
  const page = /^pay_\w{26}$/.test(q)
    ? { data: [await find(`/payments/${q}`)].filter(Boolean) }
    : await get("/payments", { q, cursor: filter.cursor, ...period(filter) });
  return { ...page, data: page.data.map((payment) => payment.run_id) };
}

const shortened = (goal) => (goal?.length > LONGEST_GOAL ? `${[...goal].slice(0, LONGEST_GOAL).join("")}…` : goal);
