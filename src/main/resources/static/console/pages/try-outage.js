import { money } from "../core/amounts.js";
import { demand, get } from "../core/api.js";
import { count } from "../core/format.js";
import { live } from "../core/live.js";
import { may, session } from "../core/session.js";
import { alertTo } from "../parts/dialogs.js";
import { gauge } from "../parts/gauge.js";
import { button, card, chip, hint, link, row, timeline } from "../parts/widgets.js";
import { paymentCircuit, play, story, STORY_AMOUNT } from "./outage-story.js";

const MODES = {
  up: ["Healthy", "Every call works."],
  down: ["Down", "Every call fails, and moves nothing."],
  decline: ["Declining", "Payments are declined. That is an answer, so the circuit stays closed."],
  slow: ["Slow", "The money moves, but the reply comes too late."],
  lose_reply: ["Losing replies", "The money moves and the reply is lost, so the service has to find out."],
  processing: ["Slow bank", "Payments stay in progress, as a bank debit does, until you choose another mode."],
};

export const outageCard = () => card("Watch an outage", live(paymentCircuit, outage, { everyMs: 1000 }));

export const sandboxCard = () =>
  card(
    "Sandbox provider",
    live(() => get("/sandbox"), faults),
  );

function outage(circuit) {
  const { playing, ended, steps } = story();
  const interrupted = !ended && !playing;
  const blocked = playing || circuit.forced || (circuit.state !== "CLOSED" && !interrupted) || !may("client");
  const start = button(interrupted ? "Go on with the story" : "Break the service", () => blocked || play(), {
    class: "primary",
    "aria-disabled": `${blocked}`,
  });
  const told = timeline(steps.map(({ run, ...step }) => ({ ...step, aside: link("runs", run, "View the run") })));
  told.setAttribute("aria-live", "polite");
  return [gauge(circuit), told, row(start), ended && hint(invitation(circuit))];
}

function invitation({ state, forced, threshold, cooldown_period_seconds: cooldown }) {
  if (!may("client")) {
    return "The story makes payments, which takes the client role.";
  }
  if (forced) {
    return "An operator is holding the circuit open. Close it under Circuits.";
  }
  const each = money({ amount: STORY_AMOUNT, currency: session.me.default_currency });
  return state === "CLOSED"
    ? `One click takes the provider down. ${threshold} payments of ${each} fail, and the circuit opens for ${cooldown} s. One trial then pays ${each} and closes it.`
    : "The story starts from a closed circuit. Pay once the trial is due, or close it under Circuits.";
}

function faults({ mode, calls, charges, refunds }) {
  const choose = (next) => demand("PUT", "/sandbox", { mode: next }).catch(alertTo("The sandbox was not changed"));
  const option = ([name, [label]]) => chip(label, () => choose(name), name === mode);
  return [
    row(Object.entries(MODES).map(option)),
    hint(
      `${MODES[mode][1]} Its books show ${count(charges, "charge")} and ${count(refunds, "refund")}, from ${count(calls, "call")}.`,
    ),
  ];
}
