// Sends payments and refunds. A request keeps its Idempotency-Key until its outcome is final, across reloads, so
// sending it again can never move the money twice.
import { send } from "./api.js";
import { session } from "./session.js";

// The request itself is at fault, so any copy of it would have been turned away too.
const TURNED_AWAY = ["invalid_request", "forbidden", "not_found", "too_large"];

export async function attempt(path, body) {
  const earlier = stored().find((entry) => entry.path === path && JSON.stringify(entry.body) === JSON.stringify(body));
  const entry = earlier ?? { key: newKey(), path, body };
  remember(entry);
  const reply = await send("POST", path, body, { "Idempotency-Key": entry.key });
  // The service must allow that an earlier copy paid. Here it is known that there was none.
  if (!earlier && TURNED_AWAY.includes(reply.body.code) && !reply.body.run_id) {
    reply.body = { ...reply.body, charged: "no", final: true };
  }
  if (reply.body.final === true) {
    forget((other) => other.key === entry.key);
  } else if (reply.ok) {
    remember({ ...entry, runId: reply.body.run_id });
  }
  return reply;
}

/** The bodies sent to `path` about which the service has said nothing definite. */
export const unanswered = (path) =>
  stored()
    .filter((entry) => entry.path === path && !entry.runId)
    .map((entry) => entry.body);

/** Once the user has seen a payment end, the same words mean a new payment. */
export function seen(payment) {
  if (payment.final) {
    forget((entry) => entry.runId === payment.run_id);
  }
}

// Keys are scoped to the caller, so each caller has its own list.
const slot = () => `payment-agent.attempts.${session.me.name}`;
const stored = () => JSON.parse(sessionStorage.getItem(slot()) ?? "[]");
const store = (entries) => sessionStorage.setItem(slot(), JSON.stringify(entries));
const forget = (done) => store(stored().filter((entry) => !done(entry)));
const remember = (entry) => store([...stored().filter((other) => other.key !== entry.key), entry]);

// crypto.randomUUID is missing on plain HTTP beyond loopback.
const newKey = () => `console-${crypto.getRandomValues(new Uint32Array(4)).join("-")}`;
