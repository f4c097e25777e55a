// One circuit at a glance: where it stands among its three states, its streak, and the time to its trial.
import { h } from "../core/dom.js";
import { icon } from "./icons.js";

const STATES = [
  ["CLOSED", "good", "Closed", "Calls go through"],
  ["OPEN", "bad", "Open", "Calls are refused"],
  ["HALF_OPEN", "warn", "Half-open", "One trial call"],
];

export function gauge(circuit) {
  const stage = ([state, tone, label, meaning]) => {
    const now = state === circuit.state;
    const note = circuit.forced && state === "HALF_OPEN" ? "Not while it is held open" : meaning;
    const title = h("strong", null, now && icon(tone), label);
    return h("li", { class: now && tone, "aria-current": now && "true" }, title, h("span", null, note));
  };
  const { failure_count: failures, threshold, cooldown_period_seconds: cooldown } = circuit;
  const left = circuit.cooldown_remaining_seconds;
  return h(
    "div",
    { class: "gauge" },
    h("ol", { "aria-label": "State" }, STATES.map(stage)),
    h(
      "div",
      { class: "dials" },
      dial(
        "Failure streak",
        failures > threshold ? `${failures} in a row` : `${failures} of ${threshold}`,
        failures,
        threshold,
        "bad",
      ),
      circuit.forced
        ? dial("Until an operator closes it", "Held open", 0, 1, "wait")
        : dial("Next trial", trial(circuit), left, cooldown, "wait"),
    ),
  );
}

const dial = (label, text, value, max, tone) =>
  h(
    "div",
    { class: tone },
    h("span", null, label),
    h("strong", null, text),
    h("progress", { value, max, "aria-hidden": "true" }),
  );

function trial({ state, cooldown_remaining_seconds: left, probe_recommended: due }) {
  if (state === "OPEN") {
    return `in ${left} s`;
  }
  if (state === "HALF_OPEN") {
    return due ? "The next call" : "Under way";
  }
  return "Not needed";
}
