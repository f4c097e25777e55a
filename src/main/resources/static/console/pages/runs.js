import { get } from "../core/api.js";
import { period } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { count, spending } from "../core/format.js";
import { readsAll } from "../core/session.js";
import { brakeName, statusName } from "../core/wording.js";
import { choice, submit } from "../parts/forms.js";
import { anyOf, dayFields, listing, searchField } from "../parts/listing.js";
import { statusBadge } from "../parts/outcome.js";
import { at, code, heading, link, own, table } from "../parts/widgets.js";

const OUTCOMES = `succeeded pending scheduled awaiting_approval paused declined failed cancelled expired circuit_open
  policy_denied needs_clarification run_stopped model_unavailable duplicate_reference duplicate_invoice duplicate_payment
  answered previewed`.split(/\s+/);

// A payment that expires is cancelled. Only a paused run ends as expired.
const LABELS = {
  pending: "In progress or not known",
  cancelled: "Cancelled, rejected or expired",
  expired: "Paused and never resumed",
};

const LONGEST_GOAL = 120;

const CELLS = {
  Outcome: (run) => statusBadge(run.outcome),
  Request: (run) =>
    link(
      "runs",
      run.id,
      own(shortened(goalOf(run))) ?? (run.requests ? `${count(run.requests, "request")}, only counted` : code(run.id)),
    ),
  Brakes: (run) => [...new Set(run.breakers?.map(({ name }) => brakeName(name)))].join(", "),
  Model: (run) => run.tokens > 0 && spending(run),
  Agent: (run) => run.caller,
  When: (run) => at(run.created_at),
};

export const runsPage = (query) => [
  heading("Runs", "The record of every request: what was read, checked and decided."),
  listing({
    section: "runs",
    query,
    filters: [
      searchField("Part of its words or its reference, or an id", "q", query),
      readsAll() && searchField("Agent, exactly", "caller", query, { class: "short" }),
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
    load: async (filter) => get("/runs", { ...filter, ...period(filter) }),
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

/** An order in fields is recorded with its payee's id. */
export const goalOf = ({ goal, recipient: payee }) =>
  payee && goal?.endsWith(` to ${payee.id}`) && payee.name !== payee.id
    ? `${goal.slice(0, -payee.id.length)}${payee.name} (${payee.id})`
    : goal;

const shortened = (goal) => (goal?.length > LONGEST_GOAL ? `${[...goal].slice(0, LONGEST_GOAL).join("")}…` : goal);
