import { get } from "../core/api.js";
import { listing } from "../parts/listing.js";
import { statusBadge } from "../parts/outcome.js";
import { at, badge, heading, link, table } from "../parts/widgets.js";

const WAITS = { person: "Waits for a person", provider: "Waits out an outage", time: "Scheduled" };

const CELLS = {
  Status: workflowBadge,
  Workflow: (workflow) => link("workflows", workflow.id),
  Steps: (workflow) => tally(workflow.steps),
  Agent: (workflow) => workflow.caller,
  When: (workflow) => at(workflow.created_at),
};

export const workflowsPage = (query) => [
  heading("Workflows", "Payments that wait on one another. A failure skips every step that depends on it."),
  listing({
    section: "workflows",
    query,
    load: (filter) => get("/workflows", filter),
    render: (workflows) => table(workflows, CELLS),
    none: () => "No workflows yet. An agent starts one through the API.",
  }),
];

export function workflowBadge({ status, waiting_for: wait, rolled_back: rolledBack, final }) {
  if (rolledBack !== undefined) {
    return rolledBack ? badge("plain", "Rolled back") : badge("warn", final ? "Rollback failed" : "Rolling back");
  }
  return wait
    ? badge("wait", wait === "provider" && status !== "paused" ? "Waits for the provider" : WAITS[wait])
    : statusBadge(status);
}

/** The API calls any step that ended unpaid "failed", even one that a person cancelled. */
export const stepStatus = ({ status, outcome }) =>
  ["failed", "running"].includes(status) &&
  ["cancelled", "expired", "scheduled", "awaiting_approval", "paused"].includes(outcome)
    ? outcome
    : status;

export function tally(steps) {
  const statuses = steps.map(stepStatus);
  return [...new Set(statuses)]
    .map((status) => `${statuses.filter((other) => other === status).length} ${status.replaceAll("_", " ")}`)
    .join(", ");
}
