// Answers "was I charged?" the same way everywhere.
import { messageOf } from "../core/api.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { icon } from "./icons.js";
import { badge, code, hint, link, notice, row } from "./widgets.js";

const TONES = {
  good: ["succeeded"],
  warn: ["pending", "needs_clarification"],
  wait: ["awaiting_approval", "paused", "waiting", "running"],
  plain: ["cancelled", "expired", "previewed", "answered", "skipped"],
};

export const toneOf = (status) => Object.keys(TONES).find((tone) => TONES[tone].includes(status)) ?? "bad";

export const statusBadge = (status) => badge(toneOf(status), words(status));

export const chargedBadge = (payment) => badge(...verdict(payment, payment.kind === "refund"));

/** The verdict and the message of a payment, or of any reply that might have made one. */
export function banner(document, message, refund = document.kind === "refund") {
  const [tone, title] = verdict(document, refund);
  const text = h("div", null, h("strong", null, title), h("p", null, message));
  return h("div", { class: `verdict ${tone}` }, icon(tone), text);
}

export function outcome(reply, refund) {
  const { body } = reply;
  const payment = body.id ?? body.payment_id;
  return h(
    "div",
    { class: "stack" },
    banner(body, messageOf(reply), refund),
    !reply.ok && body.charged === "unknown" && body.retryable !== false && hint("Sending the same request again is safe: it cannot pay twice."),
    reply.replayed && hint("This is the result of the earlier, identical request. Nothing was sent a second time."),
    body.retry_after_seconds && hint(`Try again in ${body.retry_after_seconds} s.`),
    safeguards(body, messageOf(reply)),
    body.run_id && row(link("payments", payment, "View the payment"), link("runs", body.run_id, "View the run")),
  );
}

/** The brakes that fired and the fallback taken, without repeating what `said` already says. */
export function safeguards({ breakers = [], fallback }, said = "") {
  const news = (text) => !said.includes(text) && `: ${text}`;
  return [
    breakers.map((brake) => notice("plain", ["Brake ", code(brake.name), news(brake.reason)])),
    fallback && notice("plain", ["Fallback ", code(fallback.name), news(fallback.message)]),
  ];
}

function verdict({ charged, final }, refund) {
  const moved = refund ? "refunded" : "charged";
  if (charged === "yes") {
    return ["good", words(moved)];
  }
  if (charged === "no") {
    return final ? ["plain", `Not ${moved}`] : ["wait", `Not ${moved} yet`];
  }
  return ["warn", "Not known yet"];
}
