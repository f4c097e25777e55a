// Plays an outage on the sandbox with real requests. It reports only what the service answered.
import { demand, get, messageOf, send } from "../core/api.js";

const BEAT_MS = 700;

export const STORY_AMOUNT = "5";

/** Kept here, so that the story goes on while the visitor looks at other pages. */
export const story = { playing: false, steps: [] };

export async function play() {
  if (story.playing) {
    return;
  }
  Object.assign(story, { playing: true, steps: [] });
  try {
    await breakDown();
    await recover();
  } catch (failure) {
    tell("warn", "The story stopped", failure.message);
  } finally {
    story.playing = false;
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
  tell("good", "One trial payment succeeds", null, await pay("succeeded"));
  if ((await paymentCircuit()).state === "CLOSED") {
    tell("good", "The circuit closes", "Payments go through again.");
  }
}

async function pay(expected) {
  const preview = await demand("POST", "/payments/preview", { amount: STORY_AMOUNT });
  if (preview.choices.length === 0) {
    throw new Error(messageOf({ body: preview }));
  }
  const reply = await send("POST", `/runs/${preview.run_id}/answer`, { choice: preview.choices[0].id });
  if ((reply.body.code ?? reply.body.status) !== expected) {
    throw new Error(messageOf(reply));
  }
  return reply;
}

export const paymentCircuit = async () =>
  (await get("/circuits")).breakers.find((circuit) => circuit.name === "paymentService");

function tell(tone, title, text, reply) {
  story.steps.push({ tone, title, text, reply });
}

const mendOnLeaving = () => send("PUT", "/sandbox", { mode: "up" });

const beat = () => new Promise((resolve) => setTimeout(resolve, BEAT_MS));
