import { demand, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { fullTime, spending, words } from "../core/format.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { confirmChange } from "../parts/dialogs.js";
import { statusBadge, toneOf } from "../parts/outcome.js";
import { button, card, code, columns, facts, heading, hint, link, own, row, timeline } from "../parts/widgets.js";
import { tally } from "./workflows.js";

export const workflowPage = (id) => live(() => get(`/workflows/${id}`), render);

const render = (workflow) => [
  heading("Workflow", code(workflow.id), action(workflow)),
  columns(
    card("Steps", timeline(workflow.steps.map((step) => entry(step, workflow.steps)))),
    card(
      "Record",
      facts({
        Status: statusBadge(workflow.status),
        "Paused until": workflow.paused_until && fullTime(workflow.paused_until),
        Steps: tally(workflow.steps),
        "Model cost": spending(workflow.spent),
        Caller: workflow.caller,
        Started: fullTime(workflow.created_at),
      }),
    ),
  ),
];

function entry(step, steps) {
  const skipped = steps.filter((other) => other.skipped_because === step.id).map((other) => other.id);
  const notes = [
    step.after.length > 0 && `Comes after ${step.after.join(", ")}.`,
    step.message,
    skipped.length > 0 && h("strong", null, `Its failure skipped ${skipped.join(", ")}.`),
    /[1-9]/.test(step.refunded ?? "") && h("strong", null, `${step.refunded} of it is refunded or being refunded.`),
  ];
  return {
    key: step.id,
    tone: toneOf(step.status),
    title: [own(step.id), step.goal && ": ", own(step.goal)],
    aside: words(step.status),
    more: [
      notes.filter(Boolean).map((note) => hint(note)),
      row(link("payments", step.payment_id, "Payment"), link("runs", step.run_id, "Run")),
    ],
  };
}

function action({ id, caller, status, charged }) {
  if (!may("client") || caller !== session.me.name) {
    return null;
  }
  if (status === "running" || status === "paused") {
    return button("Cancel", () => cancel(id));
  }
  return charged === "yes" && button("Roll back", () => rollBack(id));
}

const cancel = (id) =>
  confirmChange({
    title: "Cancel this workflow?",
    content: hint("Steps that have not paid never will. What was paid stays paid."),
    verb: "Cancel the workflow",
    danger: true,
    act: async () => {
      await demand("POST", `/workflows/${id}/cancel`);
      return "The workflow is cancelled.";
    },
  });

const rollBack = (id) =>
  confirmChange({
    title: "Roll back this workflow?",
    content: hint("What is left of every charge is refunded. Doing this again cannot refund twice."),
    verb: "Refund every charge",
    danger: true,
    act: async () => {
      const { rolled_back: done, rollback } = await demand("POST", `/workflows/${id}/rollback`);
      if (!done) {
        const told = ({ step, status, refund }) =>
          `${step}: ${refund?.message ?? refund?.detail ?? `${words(status)}.`}`;
        throw new Error(`Not everything is refunded. ${rollback.map(told).join(" ")}`);
      }
      return "Every charge is refunded.";
    },
  });
