import { get } from "../core/api.js";
import { spending, words } from "../core/format.js";
import { choice, field, submit } from "../parts/forms.js";
import { listing } from "../parts/listing.js";
import { statusBadge } from "../parts/outcome.js";
import { code, heading, link, own, row, table, when } from "../parts/widgets.js";

const OUTCOMES =
  `succeeded pending awaiting_approval paused declined failed cancelled expired circuit_open policy_denied
  needs_clarification run_stopped model_unavailable duplicate_reference answered previewed`.split(/\s+/);

const LONGEST_GOAL = 120;

const CELLS = {
  Outcome: (run) => statusBadge(run.outcome),
  Request: (run) => link("runs", run.id, own(shortened(run.goal)) ?? code(run.id)),
  Brakes: (run) => run.breakers && row(run.breakers.map((brake) => code(brake.name))),
  Model: (run) => run.tokens > 0 && spending(run),
  Caller: (run) => run.caller,
  When: (run) => when(run.created_at),
};

export function runsPage(query) {
  const outcomes = { "": "Any", ...Object.fromEntries(OUTCOMES.map((outcome) => [outcome, words(outcome)])) };
  return [
    heading("Runs", "The record of every request: what was read, checked and decided."),
    listing({
      section: "runs",
      filters: [
        field("Brake or circuit that fired", "breaker", {
          type: "search",
          placeholder: "policy:approval",
          value: query.get("breaker"),
        }),
        choice("Outcome", "outcome", outcomes, query.get("outcome")),
        submit("Search", ""),
      ],
      load: (filter) => get("/runs", filter),
      render: (runs) => table(runs, CELLS),
      none: (filtered) => (filtered ? "No run matches." : "No runs yet. Every request under Try it makes one."),
    }),
  ];
}

const shortened = (goal) => (goal?.length > LONGEST_GOAL ? `${[...goal].slice(0, LONGEST_GOAL).join("")}…` : goal);
