// Answers "was I charged?" the same way everywhere.
import { isZero } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { brakeName, plain, statusName } from "../core/wording.js";
import { icon } from "./icons.js";
import { isHeldOpen } from "./shell.js";
import { badge, hint, link, notice, row } from "./widgets.js";

const TONES = {
  good: ["succeeded"],
  warn: ["pending", "needs_clarification"],
  wait: ["awaiting_approval", "scheduled", "paused", "waiting", "running"],
  plain: ["cancelled", "expired", "previewed", "answered", "skipped"],
};

export const toneOf = (status) => Object.keys(TONES).find((tone) => TONES[tone].includes(status)) ?? "bad";

export const statusBadge = (status) => badge(toneOf(status), statusName(status));

export const chargedBadge = (payment) => badge(...verdict(payment, payment.kind === "refund"));

/** The verdict and the message of a payment, or of any reply that might have made one. */
export function banner(document, refund = document.kind === "refund") {
  const [tone, title] = verdict(document, refund);
  const text = h("div", null, h("strong", null, title), h("p", null, plain(document.detail ?? document.message)));
  return h("div", { class: `verdict ${tone}` }, icon(tone), text);
}

/** `body` is a payment, or the reply to a request that might have made one. */
export function outcome(body, refund) {
  const payment = body.id ?? body.payment_id;
  const whose = body.code?.startsWith("duplicate")
    ? "View the earlier payment"
    : `View the ${refund ? "refund" : "payment"}`;
  return h(
    "div",
    { class: "stack" },
    banner(body, refund),
    whenToRetry(body),
    safeguards(body, body.detail ?? body.message),
    body.run_id && row(link("payments", payment, whose), link("runs", body.run_id, "View the run")),
  );
}

function whenToRetry({ code, retry_after_seconds: seconds }) {
  if (code === "circuit_open" && isHeldOpen()) {
    return hint("An operator is holding the circuit open. Nothing can be paid until it is closed.");
  }
  return seconds && hint(`Try again in ${seconds} s.`);
}

/** The brakes that fired and the fallback taken, once each, leaving out what `said` already says. */
export function safeguards({ breakers = [], fallback }, said = "") {
  const brakes = breakers
    .filter(({ reason }) => !said.includes(reason))
    .map(({ name, reason }) => `${brakeName(name)}. ${reason}`);
  const news = [...new Set(brakes), fallback && !said.includes(fallback.message) && fallback.message];
  return news.filter(Boolean).map((text) => notice("plain", plain(text)));
}

function verdict(document, refund) {
  const { charged, final } = document;
  const moved = refund ? "refunded" : document.rail === "bank" ? "paid" : "charged";
  if (charged === "yes") {
    return afterwards(document) ?? ["good", words(moved)];
  }
  if (charged === "no" && document.code === "duplicate_payment") {
    return ["plain", `Not ${moved} again`];
  }
  if (charged === "no") {
    return final ? ["plain", `Not ${moved}`] : ["wait", `Not ${moved} yet`];
  }
  return document.provider_status ? ["wait", "In progress"] : ["warn", "Not known yet"];
}

/** What has happened to a charge since it was paid. A refund is done only once it has succeeded. */
function afterwards({ amount, refunded, refund_pending: pending, disputed, dispute }) {
  if (!isZero(disputed)) {
    return [
      "bad",
      { lost: "Charged, dispute lost", prevented: "Charged, then returned" }[dispute.status] ?? "Charged, disputed",
    ];
  }
  if (dispute?.status.match(/^warning_(needs|under)/)) {
    return ["warn", "Charged, inquiry open"];
  }
  if (!isZero(pending)) {
    return ["warn", "Charged, refund pending"];
  }
  if (!isZero(refunded)) {
    return ["plain", refunded === amount ? "Fully refunded" : "Partly refunded"];
  }
  return null;
}
