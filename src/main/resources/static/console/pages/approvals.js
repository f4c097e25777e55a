import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { fullTime, money, spending } from "../core/format.js";
import { live } from "../core/live.js";
import { statusBadge } from "../parts/outcome.js";
import { reader } from "../parts/payment-views.js";
import { columns, empty, facts, heading, hint, link, notice, quote, row, stack, when } from "../parts/widgets.js";
import { decisionButtons, pauseButtons, terms } from "./approval-actions.js";

const MOST_SHOWN = 50;

export function approvalsPage() {
  // A run's words never change, so each is read once.
  const goals = new Map();

  async function load() {
    const [held, paused] = await Promise.all([
      get("/payments", { status: "awaiting_approval", limit: MOST_SHOWN }),
      get("/runs", { outcome: "paused", limit: MOST_SHOWN }),
    ]);
    for (const { run_id } of held.data.filter((payment) => !goals.has(payment.run_id))) {
      goals.set(run_id, (await get(`/runs/${run_id}`)).goal);
    }
    return { held, paused };
  }

  // Oldest first, so that a new arrival does not move the buttons of the one being read.
  const render = ({ held, paused }) => [
    held.data.toReversed().map((payment) => heldCard(payment, goals.get(payment.run_id))),
    paused.data.toReversed().map(pausedCard),
    held.data.length + paused.data.length === 0 &&
      empty("Nothing is waiting. Held payments and paused runs appear here."),
    (held.next_cursor || paused.next_cursor) &&
      hint(`These are the newest ${MOST_SHOWN}. Older ones are under Payments and Runs.`),
  ];

  return [heading("Approvals", "What you approve is exactly the payment shown, once."), live(load, render)];
}

const heldCard = (payment, goal) =>
  waiting({
    id: payment.id,
    title: link("payments", payment.id, money(payment)),
    status: payment.status,
    details: {
      ...terms(payment),
      "Read by": reader(payment),
      Asked: when(payment.created_at),
      Expires: fullTime(payment.hold.expires_at),
    },
    goal,
    reason: payment.hold.reason,
    buttons: decisionButtons(payment),
  });

const pausedCard = (run) =>
  waiting({
    id: run.id,
    title: link("runs", run.id, "Run out of budget"),
    status: run.outcome,
    details: {
      "Asked by": run.caller,
      Spent: spending(run),
      Asked: when(run.created_at),
      Expires: fullTime(run.expires_at),
    },
    goal: run.goal,
    reason: run.message,
    buttons: pauseButtons(run),
  });

const waiting = ({ id, title, status, details, goal, reason, buttons }) =>
  h(
    "section",
    { class: "card stack", "data-key": id },
    h("div", { class: "heading" }, h("h2", { class: "amount" }, title), statusBadge(status)),
    columns(
      facts(details),
      stack(h("h3", null, "The original words"), quote(goal), h("h3", null, "Why it waits"), notice("wait", reason)),
    ),
    row(buttons),
  );
