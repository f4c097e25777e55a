// The one way to the service.
import { h } from "./dom.js";
import { session, signOut } from "./session.js";
import { plain } from "./wording.js";

const READ_TIMEOUT_MS = 10_000;
// Longer than a run and a provider attempt together, at their default limits.
const WRITE_TIMEOUT_MS = 90_000;

const NO_REPLY = { code: "no_reply", detail: "No reply came from the service.", charged: "unknown", final: false };
const KEY_REFUSED = "You were signed out, because your key was revoked or your sign-in has expired.";

/** Never throws: a lost or unreadable reply is a problem document whose outcome is unknown. */
export async function send(method, path, body, headers = {}) {
  const reply = await exchange(method, path, body, headers).catch(() => ({ ok: false, status: 0, body: NO_REPLY }));
  if (reply.status === 401 && session.me) {
    signOut(KEY_REFUSED);
  } else if (reply.status === 403 && path === "/me" && session.me) {
    signOut(messageOf(reply));
  }
  if (method !== "GET") {
    dispatchEvent(new Event("written"));
  }
  return reply;
}

/** The body of a successful reply. Any other throws an error that is fit to show. */
export async function demand(method, path, body, headers) {
  const reply = await send(method, path, body, headers);
  if (!reply.ok) {
    throw Object.assign(new Error(messageOf(reply)), { status: reply.status, code: reply.body.code });
  }
  return reply.body;
}

export const get = (path, parameters) => demand("GET", withQuery(path, parameters));

/** Null if there is no such thing, or this caller may not see it. */
export const find = (path) =>
  get(path).catch((failure) => ([403, 404].includes(failure.status) ? null : Promise.reject(failure)));

/** Every item of a paged list. */
export async function getAll(path, parameters) {
  const items = [];
  let cursor;
  do {
    const page = await get(path, { ...parameters, limit: 1000, cursor });
    items.push(...page.data);
    cursor = page.next_cursor;
  } while (cursor);
  return items;
}

/** A file under the name that the service gives it. With a body, it is asked for by POST. One that breaks off throws. */
export async function fetchFile(path, body) {
  const broken = () => Promise.reject(new Error("The download broke off, so nothing was saved."));
  const response = await fetch(path, request(body ? "POST" : "GET", body)).catch(broken);
  if (!response.ok) {
    throw new Error(messageOf({ status: response.status, body: await response.json().catch(() => ({})) }));
  }
  const blob = await response.blob().catch(broken);
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.*?)"/)?.[1];
  return new File([blob], name, { type: blob.type });
}

/** A plain link could not carry the key. */
export async function download(path, parameters, name) {
  const file = await fetchFile(withQuery(path, parameters));
  const href = URL.createObjectURL(file);
  h("a", { href, download: name ?? file.name }).click();
  URL.revokeObjectURL(href);
}

export const messageOf = ({ status, body }) => plain(body.detail ?? body.message ?? `The service answered ${status}.`);

export function withQuery(path, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)).toString();
  return query ? `${path}?${query}` : path;
}

const authorization = () => (session.key() ? { Authorization: `Bearer ${session.key()}` } : {});

/** A file is sent as it is, and any other body as JSON. */
function request(method, body, headers) {
  const isFile = body instanceof Blob;
  const type = body && { "Content-Type": isFile ? "application/octet-stream" : "application/json" };
  return {
    method,
    headers: { ...authorization(), ...headers, ...type },
    body: isFile ? body : body && JSON.stringify(body),
  };
}

async function exchange(method, path, body, headers) {
  const response = await fetch(path, {
    ...request(method, body, headers),
    // The sandbox is switched back on as the tab closes, and that request must still arrive.
    keepalive: path === "/sandbox",
    signal: AbortSignal.timeout(method === "GET" ? READ_TIMEOUT_MS : WRITE_TIMEOUT_MS),
  });
  return {
    ok: response.ok,
    status: response.status,
    etag: response.headers.get("ETag"),
    body: response.status === 204 ? {} : await response.json(),
  };
}
