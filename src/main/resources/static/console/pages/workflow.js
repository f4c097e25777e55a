import { byCurrency, isZero, money, totalsOf } from "../core/amounts.js";
import { demand, find, get } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { count, spending } from "../core/format.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { plain, statusName } from "../core/wording.js";
import { confirmChange, finish, formDialog } from "../parts/dialogs.js";
import { toneOf } from "../parts/outcome.js";
import {
  button,
  card,
  code,
  columns,
  facts,
  heading,
  hint,
  link,
  notice,
  own,
  row,
  timeline,
} from "../parts/widgets.js";
import { stepStatus, tally, workflowBadge } from "./workflows.js";

const ROLLBACKS = {
  refunded: ["good", "Rolled back."],
  nothing_left: ["plain", "Nothing was left to roll back."],
  unsettled: ["wait", "Its rollback has not finished."],
  failed: ["bad", "It has not been rolled back."],
};

export const workflowPage = (id) => live(() => load(id), render);

/** A refund that a rule refused is no payment, so only its run says why. */
async function load(id) {
  const workflow = await get(`/workflows/${id}`);
  const lastRefunds = new Map(
    workflow.events.filter(({ type }) => type === "refund_requested").map(({ data }) => [data.step, data.run_id]),
  );
  const steps = workflow.steps.map(async (step) => {
    const run =
      lastRefunds.get(step.id) && !isZero(step.refundable) && (await find(`/runs/${lastRefunds.get(step.id)}`));
    return { ...step, refusal: run && !run.payment_id && run.message };
  });
  return { ...workflow, steps: await Promise.all(steps) };
}

const render = (workflow) => [
  heading("Workflow", code(workflow.id), actions(workflow)),
  workflow.status === "paused" && pause(workflow),
  workflow.status === "cancelled" && unstoppable(workflow),
  columns(
    card("Steps", timeline(inOrder(workflow.steps).map((step) => entry(step, workflow)))),
    card(
      "Record",
      facts({
        Status: workflowBadge(workflow),
        Steps: tally(workflow.steps),
        "Model cost": workflow.spent.tokens > 0 && spending(workflow.spent),
        Agent: workflow.caller,
        Started: fullTime(workflow.created_at),
      }),
    ),
  ),
];

function pause({ events, paused_until: until }) {
  const { step, run_id: run } = events.findLast(({ type }) => type === "paused")?.data ?? {};
  const text = [
    "An outage of the provider or the model kept ",
    own(step) ?? "a step",
    " from paying. No money moved for it.",
  ];
  return notice("wait", [text, until && ` It is tried again at ${fullTime(until)}.`], link("runs", run, "See why"));
}

/** Each step comes after those that it waits on. */
function inOrder(steps) {
  const ordered = new Set();
  const visit = (step) => {
    if (!ordered.has(step)) {
      steps.filter(({ id }) => step.after.includes(id)).forEach(visit);
      ordered.add(step);
    }
  };
  steps.forEach(visit);
  return [...ordered];
}

function entry(step, { steps, rollback }) {
  const skipped = steps.filter((other) => other.skipped_because === step.id).map((other) => other.id);
  const undone = rollback?.find((candidate) => candidate.step === step.id);
  const notes = [
    step.after.length > 0 && `Comes after ${step.after.join(", ")}.`,
    step.message && plain(step.message),
    skipped.length > 0 && h("strong", null, `It did not pay, so these were skipped: ${skipped.join(", ")}.`),
    !undone &&
      !isZero(step.refunded) &&
      `${money({ ...step, amount: step.refunded })} of it is refunded or being refunded.`,
  ];
  return {
    key: step.id,
    tone: toneOf(stepStatus(step)),
    title: [own(step.id), step.goal && ": ", own(step.goal)],
    aside: statusName(stepStatus(step)),
    more: [
      notes.filter(Boolean).map((note) => hint(note)),
      step.refusal ? notice("bad", `Its refund was refused. ${plain(step.refusal)}`) : undone && rollbackNotice(undone),
      row(link("payments", step.payment_id, "Payment"), link("runs", step.run_id, "Run")),
    ],
  };
}

function rollbackNotice({ status, refund }) {
  const [tone, text] = ROLLBACKS[status];
  const why = refund && status !== "refunded" ? ` ${plain(refund.message ?? refund.detail)}` : "";
  return notice(tone, text + why, link("payments", refund?.id ?? refund?.payment_id, "Refund"));
}

function actions(workflow) {
  const { caller, status, steps, rolled_back: rolledBack } = workflow;
  if (!may("client") || caller !== session.me.name) {
    return null;
  }
  const running = status === "running" || status === "paused";
  const unpaid = steps.filter((step) => ["failed", "skipped"].includes(step.status));
  const refundable = steps.filter((step) => !isZero(step.refundable));
  return [
    unpaid.length > 0 && rolledBack === undefined && button("Retry", () => retry(workflow, unpaid)),
    running
      ? button("Cancel", () => cancel(workflow))
      : refundable.length > 0 && button("Roll back", () => rollBack(workflow, refundable)),
  ];
}

const subjectOf = (workflow) => ({
  path: `/workflows/${workflow.id}`,
  shown: workflow,
  state: (now) => now.state_token,
  again: actions,
});

const retry = (workflow, steps) =>
  confirmChange({
    title: `Run ${count(steps.length, "step")} again?`,
    content: [
      h(
        "ol",
        { class: "sentences" },
        inOrder(steps).map((step) => h("li", null, own(step.goal ?? step.id))),
      ),
      hint("These may now pay. Steps that have paid are not run again."),
    ],
    verb: "Retry the workflow",
    subject: subjectOf(workflow),
    act: async () => {
      await demand("POST", `/workflows/${workflow.id}/retry`, { state_token: workflow.state_token });
      return "The workflow is running again.";
    },
  });

/** A cancellation is urgent, so it goes ahead whatever has changed. Its result names what it could not stop. */
function cancel(workflow) {
  const content = [hint("Steps that have not been sent are skipped. What was paid stays paid."), unstoppable(workflow)];
  formDialog(
    { title: "Cancel this workflow?", content, verb: "Cancel the workflow", danger: true },
    async (values, { dialog }) => {
      const cancelled = await demand("POST", `/workflows/${workflow.id}/cancel`);
      const paidMeanwhile = cancelled.steps.filter(
        (step, index) => step.charged === "yes" && workflow.steps[index].charged !== "yes",
      );
      finish(
        dialog,
        notice("plain", "The workflow is cancelled."),
        unstoppable(cancelled),
        paidMeanwhile.map((step) =>
          notice("warn", ["The step ", own(step.id), " was paid before it could be stopped."]),
        ),
      );
    },
  );
}

const unstoppable = ({ steps }) =>
  steps
    .filter(({ charged }) => charged === "unknown")
    .map((step) =>
      notice("warn", ["The step ", own(step.id), " has been sent and cannot be stopped. It may still pay."]),
    );

function rollBack(workflow, steps) {
  const { id, state_token } = workflow;
  const totals = byCurrency(steps.map(({ refundable, currency }) => ({ amount: refundable, currency })));
  confirmChange({
    title: "Roll back this workflow?",
    content: hint(`This refunds what is left of ${count(steps.length, "charge")}. Doing it again cannot refund twice.`),
    verb: `Refund ${totalsOf(totals)}`,
    danger: true,
    subject: subjectOf(workflow),
    act: async () => {
      const { rolled_back: done, final, rollback } = await demand("POST", `/workflows/${id}/rollback`, { state_token });
      if (!done && final) {
        const reasons = rollback
          .filter(({ status }) => status === "failed")
          .map(({ step, refund }) => `${step}: ${plain(refund?.detail ?? refund?.message ?? "It was not refunded")}`);
        throw new Error(`Not everything was refunded. ${reasons.join(" ")}`);
      }
      return done ? "Every charge is refunded." : "The rollback has begun, and some refunds have not finished.";
    },
  });
}
