import { demand, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { circuitName } from "../core/wording.js";
import { confirmChange } from "../parts/dialogs.js";
import { gauge } from "../parts/gauge.js";
import { button, card, code, columns, heading, hint, row, stack } from "../parts/widgets.js";
import { circuitTimeline } from "./circuit-timeline.js";
import { toolsCard } from "./tool-switches.js";

export function circuitsPage() {
  const circuits = live(
    () => get("/circuits"),
    (report) => report.breakers.map(circuitCard),
    { everyMs: 1000 },
  );
  return [
    heading("Circuits", "A circuit stops calls to a dependency that keeps failing."),
    columns(stack(circuits, may("operator") && toolsCard()), card("Timeline", circuitTimeline())),
  ];
}

function circuitCard(circuit) {
  const { name, state, forced } = circuit;
  const controls = may("operator") && [
    !forced && button("Force open", () => forceOpen(name), { "aria-label": `Force open: ${circuitName(name)}` }),
    state !== "CLOSED" && button("Close", () => close(name), { "aria-label": `Close: ${circuitName(name)}` }),
  ];
  const title = h(
    "div",
    null,
    h("h2", null, circuitName(name)),
    hint(idle(name) || ["In metrics and settings: ", code(name)]),
  );
  return h(
    "section",
    { class: "card stack", "data-key": name },
    h("div", { class: "heading" }, title, row(controls)),
    gauge(circuit),
  );
}

const idle = (name) =>
  name === "chatModel" && session.me.reader === "rules" && "It is idle, because no model is configured.";

const steer = (name, updateState, done) => async () => {
  await demand("POST", `/actuator/circuitbreakers/${encodeURIComponent(name)}`, { updateState });
  return `${circuitName(name)}: the circuit is ${done}.`;
};

const forceOpen = (name) =>
  confirmChange({
    title: `${circuitName(name)}: force the circuit open?`,
    content: hint("Every replica refuses its calls, across restarts, until an operator closes it."),
    verb: "Force open",
    danger: true,
    act: steer(name, "FORCE_OPEN", "held open"),
  });

const close = (name) =>
  confirmChange({
    title: `${circuitName(name)}: close the circuit?`,
    content: hint("Calls go through again at once on every replica, without a trial."),
    verb: "Close the circuit",
    act: steer(name, "CLOSE", "closed"),
  });
