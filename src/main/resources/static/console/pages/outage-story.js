// Plays an outage on the sandbox with real requests. It reports only what the service answered.
import { demand, find, get, messageOf, send } from "../core/api.js";
import { saved } from "../core/session.js";
import { plain } from "../core/wording.js";

const BEAT_MS = 700;
const MOST_LOOK_UPS = 10;

export const STORY_AMOUNT = "5";

/** `trial` is the run of the trial payment, once that has been sent. */
const store = saved("story", { steps: [], ended: true });

// Kept here, so that the story goes on while the visitor looks at other pages.
let playing = false;

export const story = () => ({ ...store.read(), playing });

/** A reload sends no payment, so it interrupts the story. This starts one, or goes on with one that was interrupted. */
export async function play() {
  if (playing) {
    return;
  }
  playing = true;
  try {
    const { ended, trial } = store.read();
    if (ended || (!trial && (await paymentCircuit()).state === "CLOSED")) {
      store.write({ steps: [], ended: false });
      await breakDown();
    }
    await recover();
  } catch (failure) {
    tell("warn", "The story stopped", failure.message);
  } finally {
    store.write({ ...store.read(), ended: true });
    playing = false;
  }
}

async function breakDown() {
  addEventListener("pagehide", mendOnLeaving);
  try {
    await demand("PUT", "/sandbox", { mode: "down" });
    tell("warn", "The provider goes down");
    for (let number = 1; (await paymentCircuit()).state === "CLOSED"; number++) {
      await beat();
      const reply = await pay("provider_unavailable");
      tell("bad", `Payment ${number} fails, not charged`, null, reply);
    }
    await beat();
    const before = await get("/sandbox");
    const reply = await pay("circuit_open");
    const calls = (await get("/sandbox")).calls - before.calls;
    const text = `The next payment is refused, with ${calls} calls to the provider.`;
    tell("bad", "The circuit opens", text, reply);
  } finally {
    removeEventListener("pagehide", mendOnLeaving);
    await demand("PUT", "/sandbox", { mode: "up" });
  }
}

async function recover() {
  if (!store.read().trial) {
    await awaitTrial();
    await pay(null, (trial) => store.write({ ...store.read(), trial }));
  }
  const payment = await outcomeOf(store.read().trial);
  if (payment.status !== "succeeded") {
    throw new Error(plain(payment.message));
  }
  tell("good", "One trial payment succeeds", null, { body: payment });
  if ((await paymentCircuit()).state === "CLOSED") {
    tell("good", "The circuit closes", "Payments go through again.");
  }
}

async function awaitTrial() {
  tell("wait", "The provider is back", "The circuit waits out its cooldown before it risks a payment.");
  let circuit;
  do {
    await beat();
    circuit = await paymentCircuit();
  } while (circuit.state === "OPEN" && !circuit.forced);
  if (circuit.state !== "HALF_OPEN") {
    throw new Error("Someone else has moved the circuit.");
  }
  await beat();
  await beat();
}

/** The ledger says what came of the trial, even if its reply was lost. */
async function outcomeOf(run) {
  for (let tries = 0; tries < MOST_LOOK_UPS; tries++) {
    const payment = await find(`/runs/${run}/payment`).catch(() => null);
    if (payment?.final) {
      return payment;
    }
    await beat();
  }
  throw new Error("The trial payment was not made, or its outcome is not known yet. Payments shows which.");
}

/** `sending` is told the run before its payment is sent. */
async function pay(expected, sending) {
  const preview = await demand("POST", "/payments/preview", { amount: STORY_AMOUNT });
  if (preview.choices.length === 0) {
    throw new Error(messageOf({ body: preview }));
  }
  sending?.(preview.run_id);
  const reply = await send("POST", `/runs/${preview.run_id}/answer`, { choice: preview.choices[0].id });
  if (expected && reply.body.code !== expected) {
    throw new Error(messageOf(reply));
  }
  return reply;
}

export const paymentCircuit = async () =>
  (await get("/circuits")).breakers.find((circuit) => circuit.name === "paymentService");

function tell(tone, title, text, reply) {
  const told = store.read();
  const others = told.steps.filter((step) => step.title !== title);
  store.write({ ...told, steps: [...others, { tone, title, text, run: reply?.body.run_id }] });
}

const mendOnLeaving = () => send("PUT", "/sandbox", { mode: "up" });

const beat = () => new Promise((resolve) => setTimeout(resolve, BEAT_MS));
