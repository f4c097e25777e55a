import { get } from "../core/api.js";
import { listing } from "../parts/listing.js";
import { statusBadge } from "../parts/outcome.js";
import { heading, link, table, when } from "../parts/widgets.js";

const CELLS = {
  Status: (workflow) => statusBadge(workflow.status),
  Workflow: (workflow) => link("workflows", workflow.id),
  Steps: (workflow) => tally(workflow.steps),
  Caller: (workflow) => workflow.caller,
  When: (workflow) => when(workflow.created_at),
};

export const workflowsPage = () => [
  heading("Workflows", "Payments that wait on one another. A failure skips every step that depends on it."),
  listing({
    section: "workflows",
    load: (filter) => get("/workflows", filter),
    render: (workflows) => table(workflows, CELLS),
    none: () => "No workflows yet. A client starts one with POST /workflows.",
  }),
];

export function tally(steps) {
  const statuses = steps.map((step) => step.status);
  return [...new Set(statuses)]
    .map((status) => `${statuses.filter((other) => other === status).length} ${status}`)
    .join(", ");
}
