import { demand, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { confirmChange } from "../parts/dialogs.js";
import { gauge } from "../parts/gauge.js";
import { button, card, columns, heading, hint, row, stack } from "../parts/widgets.js";
import { circuitTimeline } from "./circuit-timeline.js";
import { toolsCard } from "./tool-switches.js";

const GUARDS = { paymentService: "the payment provider", chatModel: "the model", fallbackModel: "the fallback model" };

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
    !forced && button("Force open", () => forceOpen(name), { "aria-label": `Force open ${name}` }),
    state !== "CLOSED" && button("Close", () => close(name), { "aria-label": `Close ${name}` }),
  ];
  const title = h("div", null, h("h2", null, name), hint(purpose(name)));
  return h(
    "section",
    { class: "card stack", "data-key": name },
    h("div", { class: "heading" }, title, row(controls)),
    gauge(circuit),
  );
}

function purpose(name) {
  const idle = name === "chatModel" && session.me.reader === "rules";
  return idle ? "Idle: no model is configured" : `Guards ${GUARDS[name] ?? "a remote agent"}`;
}

const steer = (name, updateState) => async () =>
  (await demand("POST", `/actuator/circuitbreakers/${encodeURIComponent(name)}`, { updateState })).message;

const forceOpen = (name) =>
  confirmChange({
    title: `Force ${name} open?`,
    content: hint("Every replica refuses its calls, across restarts, until an operator closes it."),
    verb: "Force open",
    danger: true,
    act: steer(name, "FORCE_OPEN"),
  });

const close = (name) =>
  confirmChange({
    title: `Close ${name}?`,
    content: hint("Calls go through again at once on every replica, without a trial."),
    verb: "Close the circuit",
    act: steer(name, "CLOSE"),
  });
