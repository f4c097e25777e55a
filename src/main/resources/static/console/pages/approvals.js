import { money, totalsOf } from "../core/amounts.js";
import { find, get, getAll } from "../core/api.js";
import { h } from "../core/dom.js";
import { ageMs, ago, ahead, count, spending } from "../core/format.js";
import { live } from "../core/live.js";
import { plain } from "../core/wording.js";
import { decisionButtons, mayReject, pauseButtons } from "../parts/approval-actions.js";
import { approvalsSoFar, loadReview, loadWarnings, purpose, review, warnings } from "../parts/approval-review.js";
import { banner } from "../parts/outcome.js";
import { badge, empty, heading, hint, link, notice, quote, row, table } from "../parts/widgets.js";
import { severalButtons } from "./approve-several.js";

const PROMISE = "What you approve is exactly the payment shown, once.";
const SOON_MS = 3_600_000;
const KEPT_MS = 30_000;
const READS_AT_ONCE = 40;

export function approvalsPage() {
  // Each ticked payment by its state token, so that one which changes is no longer ticked.
  const ticked = new Set();
  const reader = new SparingReader();

  async function load() {
    const [held, paused] = await Promise.all([
      getAll("/payments", { status: "awaiting_approval" }),
      getAll("/runs", { outcome: "paused" }),
    ]);
    const batchIds = new Set(held.map((payment) => payment.batch_id).filter(Boolean));
    const batches = await Promise.all([...batchIds].map((id) => find(`/batches/${id}`)));
    // The rows of a run whose submission broke off are decided one by one.
    const runs = batches.filter((batch) => batch?.status === "awaiting_approval");
    const single = byDeadline(held.filter((payment) => !runs.some((batch) => batch.id === payment.batch_id)));
    const read = reader.nextRound();
    const payments = await Promise.all(
      single.map(async (payment) => ({ ...payment, found: await loadWarnings(payment, read) })),
    );
    return { payments, others: byDeadline([...runs, ...paused]) };
  }

  const render = ({ payments, others }) => [
    payments.length + others.length === 0 && empty("Nothing is waiting. Held payments and paused runs appear here."),
    others.map((item) => (item.rows ? batchCard(item) : pausedCard(item))),
    payments.length > 0 && heldList(payments, ticked, () => page.redraw()),
  ];

  const page = live(load, render);
  return [heading("Approvals", `The most urgent come first. ${PROMISE}`), page];
}

/** The page that a notice links to. */
export function approvalPage(id) {
  let found, foundAt;

  async function load() {
    const payment = await get(`/payments/${id}`);
    if (payment.status === "awaiting_approval" && !(ageMs(foundAt) < KEPT_MS)) {
      [found, foundAt] = [await loadReview(payment), Date.now()];
    }
    return payment;
  }

  const render = (payment) =>
    payment.status === "awaiting_approval"
      ? waiting(
          payment,
          link("payments", id, money(payment)),
          review(payment, found),
          row(decisionButtons(payment, found)),
        )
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

const byDeadline = (items) =>
  items.sort((one, other) => deadline(one) - deadline(other) || one.id.localeCompare(other.id));

const urgency = (item) => badge(ageMs(deadline(item)) > -SOON_MS ? "warn" : "wait", `Decide ${ahead(deadline(item))}`);

/** A long list gets its warnings a part at a time, the most urgent first. A dialog reads them afresh. */
class SparingReader {
  #read = new Map();

  nextRound() {
    let left = READS_AT_ONCE;
    return (path) => {
      if (!(ageMs(this.#read.get(path)?.at) < KEPT_MS) && left-- > 0) {
        this.#read.set(path, { at: Date.now(), value: find(path).catch(() => null) });
      }
      return this.#read.get(path)?.value;
    };
  }
}

function heldList(payments, ticked, redraw) {
  const decidable = payments.filter(mayReject);
  const chosen = decidable.filter(({ state_token: token }) => ticked.has(token));

  function tick(label, some) {
    const checked = some.every((payment) => chosen.includes(payment));
    const onclick = () => {
      some.forEach(({ state_token: token }) => (checked ? ticked.delete(token) : ticked.add(token)));
      redraw();
    };
    return h("input", { type: "checkbox", "aria-label": label, checked, onclick });
  }

  const cells = {
    ...(decidable.length > 1 && { Pick: (payment) => mayReject(payment) && tick(`Pick ${money(payment)}`, [payment]) }),
    Amount: (payment) => [
      payment.kind === "refund" && "Refund of ",
      link("approvals", payment.id, money(payment)),
      h("div", null, urgency(payment)),
    ],
    For: (payment) => [
      purpose(payment),
      hint(`Asked by ${payment.caller}. ${plain(payment.hold.reason)}`),
      (payment.hold.first_approval || payment.approval_effect === "first_approval") && hint(approvalsSoFar(payment)),
      warnings(payment, payment.found),
    ],

    Actions: (payment) => row(decisionButtons(payment, payment.found)),
  };
  return h(
    "section",
    { class: "card stack held", "data-key": "held" },
    decidable.length > 1 &&
      h(
        "div",
        { class: "row picked" },
        h("label", { class: "tick" }, tick("Pick all", decidable), h("span", null, "Pick all")),
        severalButtons(chosen),
      ),
    table(payments, cells),
  );
}

const batchCard = (batch) =>
  waiting(
    batch,
    ["Payment run of ", link("batches", batch.id, totalsOf(batch.totals))],
    batch.warnings.map((warning) => notice("warn", warning)),
    row(
      link("batches", batch.id, "Review its rows"),
      hint(
        `${count(batch.rows.filter((line) => line.status === "awaiting_approval").length, "held row")}, asked by ${batch.caller}.`,
      ),
    ),
  );

const pausedCard = (run) =>
  waiting(
    run,
    link("runs", run.id, "Run out of budget"),
    quote(run.goal),
    hint(`${plain(run.message)} Asked by ${run.caller}. It has spent ${spending(run)}.`),
    row(pauseButtons(run)),
  );

const waiting = (item, title, ...content) =>
  h(
    "section",
    { class: "card stack", "data-key": item.id },
    h(
      "div",
      { class: "heading" },
      h("h2", { class: "amount" }, item.kind === "refund" && "Refund of ", title),
      urgency(item),
    ),
    content,
  );
