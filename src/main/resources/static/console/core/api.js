// The one way to the service.
import { session, signOut } from "./session.js";

const READ_TIMEOUT_MS = 10_000;
// Longer than a run and a provider attempt together, at their default limits.
const WRITE_TIMEOUT_MS = 90_000;

const NO_REPLY = { code: "no_reply", detail: "No reply came from the service.", charged: "unknown", final: false };

/** Never throws: a lost or unreadable reply is a problem document whose outcome is unknown. */
export async function send(method, path, body, headers = {}) {
  const reply = await exchange(method, path, body, headers).catch(() => ({ ok: false, status: 0, body: NO_REPLY }));
  if (reply.status === 401 && session.me) {
    signOut();
  }
  if (method !== "GET") {
    dispatchEvent(new Event("written"));
  }
  return reply;
}

/** The body of a successful reply. Any other throws an error that is fit to show. */
export async function demand(method, path, body) {
  const reply = await send(method, path, body);
  if (!reply.ok) {
    throw Object.assign(new Error(messageOf(reply)), { status: reply.status });
  }
  return reply.body;
}

export function get(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return demand("GET", query ? `${path}?${query}` : path);
}

export const messageOf = ({ status, body }) => body.detail ?? body.message ?? `The service answered ${status}.`;

async function exchange(method, path, body, headers) {
  const response = await fetch(path, {
    method,
    headers: {
      ...headers,
      ...(body && { "Content-Type": "application/json" }),
      ...(session.key() && { Authorization: `Bearer ${session.key()}` }),
    },
    body: body && JSON.stringify(body),
    // So that a write sent as the tab closes still arrives.
    keepalive: method === "PUT",
    signal: AbortSignal.timeout(method === "GET" ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS),
  });
  return {
    ok: response.ok,
    status: response.status,
    replayed: response.headers.has("Idempotent-Replayed"),
    body: response.status === 204 ? {} : await response.json(),
  };
}
