import { find, get, getAll } from "../core/api.js";
import { money } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { ageMs, ago, ahead, fullTime, spending } from "../core/format.js";
import { live } from "../core/live.js";
import { plain } from "../core/wording.js";
import { budgetUse, covers } from "../parts/budget-views.js";
import { evidence, loadEvidence } from "../parts/evidence.js";
import { banner } from "../parts/outcome.js";
import { mention } from "../parts/payment-views.js";
import {
  badge,
  columns,
  empty,
  facts,
  heading,
  hint,
  link,
  notice,
  quote,
  row,
  stack,
  when,
} from "../parts/widgets.js";
import { decisionButtons, pauseButtons, terms } from "./approval-actions.js";
import { totalsOf } from "./batches.js";

const PROMISE = "What you approve is exactly the payment shown, once.";
const RECENT_CHANGE_MS = 30 * 86_400_000;
const SOON_MS = 3_600_000;
const KEPT_MS = 30_000;
const READS_AT_ONCE = 40;

export function approvalsPage() {
  const context = new Context();

  async function load() {
    const [held, heldRuns, paused] = await Promise.all([
      getAll("/payments", { status: "awaiting_approval" }),
      getAll("/runs", { outcome: "awaiting_approval" }),
      getAll("/runs", { outcome: "paused" }),
    ]);
    const batchIds = new Set(held.map((payment) => payment.batch_id).filter(Boolean));
    const batches = await Promise.all([...batchIds].map((id) => find(`/batches/${id}`)));
    // The rows of a run whose submission broke off are decided one by one.
    const runs = batches.filter((batch) => batch?.status === "awaiting_approval");
    const single = held.filter((payment) => !runs.some((batch) => batch.id === payment.batch_id));
    const items = [...single, ...runs, ...paused].sort(
      (one, other) => deadline(one) - deadline(other) || one.id.localeCompare(other.id),
    );
    await context.load(
      items.filter((item) => item.hold),
      heldRuns,
    );
    return items;
  }

  const render = (items) =>
    items.length === 0
      ? empty("Nothing is waiting. Held payments and paused runs appear here.")
      : items.map((item) => (item.hold ? heldCard(item, context) : item.rows ? batchCard(item) : pausedCard(item)));

  return [heading("Approvals", `The most urgent come first. ${PROMISE}`), live(load, render)];
}

/** The page that a notice links to. */
export function approvalPage(id) {
  const context = new Context();

  async function load() {
    const payment = await get(`/payments/${id}`);
    await context.load([payment], [await find(`/runs/${payment.run_id}`)].filter(Boolean));
    return payment;
  }

  const render = (payment) =>
    payment.status === "awaiting_approval"
      ? heldCard(payment, context)
      : [
          banner(payment),
          payment.review && hint(`${payment.review.by} decided it ${ago(payment.review.at)}.`),
          link("payments", id, "View the payment"),
        ];

  return [heading("Approval", PROMISE, h("a", { href: "#/approvals" }, "All approvals")), live(load, render)];
}

/** A payment with a time is urgent when that time comes, though it expires later. */
const deadline = (item) =>
  Math.min(...[item.hold?.expires_at, item.expires_at, item.pay_at].filter(Boolean).map(Date.parse));

/** What an approver needs beside the payments. A long list gets it a part at a time, the most urgent first. */
class Context {
  #read = new Map();
  documents = new Map();

  async load(payments, runs) {
    this.goals = new Map(runs.map((run) => [run.id, run.goal]));
    const paths = new Set(payments.flatMap((payment) => [similarPath(payment), historyPath(payment)]).filter(Boolean));
    const due = [...paths].filter((path) => !(this.#read.get(path)?.at > Date.now() - KEPT_MS));
    const unread = due.filter((path) => !this.#read.has(path));
    const read = async (path) => this.#read.set(path, { at: Date.now(), value: await find(path) });
    const [budgets] = await Promise.all([
      get("/budgets"),
      ...(unread.length > 0 ? unread : due).slice(0, READS_AT_ONCE).map(read),
    ]);
    this.budgets = budgets.data;
    const withDocument = payments.filter((payment) => payment.document_sha256 && !this.documents.has(payment.id));
    for (const payment of withDocument.slice(0, READS_AT_ONCE)) {
      this.documents.set(payment.id, await loadEvidence(payment));
    }
  }

  isLoading = (payment) => [similarPath(payment), historyPath(payment)].some((path) => path && !this.#read.has(path));

  similar = (payment) => this.#read.get(similarPath(payment))?.value ?? { id: payment.similar_to };

  history = (payment) => this.#read.get(historyPath(payment))?.value?.data ?? [];
}

const similarPath = ({ similar_to: id }) => id && `/payments/${id}`;

const historyPath = ({ payee, kind }) => payee && kind === "charge" && `/payees/${payee}/history?limit=100`;

function accountWarning(payment, history) {
  const accountOf = (payee) => (payment.rail === "bank" ? payee?.bank_account?.iban : payee?.account);
  if (history.length > 0 && accountOf(history[0].after) !== payment.destination) {
    return notice("bad", "The payee has been removed, or has another account now. This payment cannot be approved.");
  }
  const change = history.find(({ before, after }) => after && accountOf(before) !== accountOf(after));
  if (!change || ageMs(change.at) > RECENT_CHANGE_MS) {
    return null;
  }
  return change.before
    ? notice(
        "warn",
        `${change.actor} changed the payee's account ${ago(change.at)}. It was ${accountOf(change.before) ?? "not set"}.`,
      )
    : notice("plain", `${change.actor} added this payee ${ago(change.at)}.`);
}

function heldCard(payment, context) {
  const budgets = context.budgets.filter((budget) => covers(budget, payment));
  const warnings = () => [
    payment.similar_to && notice("warn", ["It is like ", mention(context.similar(payment))]),
    accountWarning(payment, context.history(payment)),
  ];
  return waiting(payment, {
    title: link("payments", payment.id, money(payment)),
    details: terms(payment),
    goal: context.goals.get(payment.run_id),
    document: evidence(payment, context.documents.get(payment.id)),
    reason: payment.hold.reason,
    more: [
      context.isLoading(payment) ? hint("Looking for similar payments and changes to the payee…") : warnings(),
      budgets.length > 0 && h("h3", null, "Budgets, before this payment"),
      budgets.map((budget) => budgetUse(budget, { caller: payment.caller, payee: payment.payee, customer: payment.customer })),
    ],
    buttons: decisionButtons(payment),
  });
}

const batchCard = (batch) =>
  waiting(batch, {
    title: link("batches", batch.id, totalsOf(batch.totals)),
    details: { "Asked by": batch.caller, "Held rows": String(batch.rows.filter((line) => line.status === "awaiting_approval").length) },
    reason: "Every payment run waits for approval.",
    more: batch.warnings.map((warning) => notice("warn", warning)),
    buttons: link("batches", batch.id, "Review its rows"),
  });

const pausedCard = (run) =>
  waiting(run, {
    title: link("runs", run.id, "Run out of budget"),
    details: { "Asked by": run.caller, Spent: spending(run) },
    goal: run.goal,
    reason: run.message,
    buttons: pauseButtons(run),
  });

function waiting(item, { title, details, document, goal, reason, more, buttons }) {
  const expiry = item.hold?.expires_at ?? item.expires_at;
  const urgency = badge(ageMs(deadline(item)) > -SOON_MS ? "warn" : "wait", `Decide ${ahead(deadline(item))}`);
  return h(
    "section",
    { class: "card stack", "data-key": item.id },
    h(
      "div",
      { class: "heading" },
      h("h2", { class: "amount" }, item.kind === "refund" && "Refund of ", title),
      urgency,
    ),
    columns(
      facts({ ...details, Asked: when(item.created_at), Expires: fullTime(expiry) }),
      stack(
        goal && [h("h3", null, "The original words"), quote(goal)],
        h("h3", null, "Why it waits"),
        notice("wait", plain(reason)),
        document,
        more,
      ),
    ),
    row(buttons),
  );
}
