// Who is calling. The key or token lasts as long as the tab, and goes only into the Authorization header.
const KEY = "payment-agent.key";
const REASON = "payment-agent.signed-out";
const ANSWER_WITHIN_MS = 300;

// Only pages of this origin can use the channel.
const tabs = new BroadcastChannel("payment-agent");

// It stays in memory until the page unloads, so that a request made while signing out still has it.
let key = sessionStorage.getItem(KEY);

export const session = {
  /** The reply of GET /me, once there is one. */
  me: null,
  key: () => key,
  keep(given) {
    key = given;
    sessionStorage.setItem(KEY, given);
  },
  forget() {
    key = null;
    sessionStorage.removeItem(KEY);
  },
};

export const may = (...roles) => roles.some((role) => session.me.roles.includes(role));

/** Every role but that of a client reads everyone's payments. */
export const readsAll = () => session.me.roles.some((role) => role !== "client");

export const onSandbox = () => session.me.provider === "sandbox";

/** Reloading drops everything that was read with the key. The sign-in page then shows the reason. */
export function signOut(reason = "") {
  sessionStorage.removeItem(KEY);
  sessionStorage.setItem(REASON, reason);
  tabs.postMessage({ signedOut: key, reason });
  location.reload();
}

export function takeSignOutReason() {
  const reason = sessionStorage.getItem(REASON);
  sessionStorage.removeItem(REASON);
  return reason;
}

/** Lets a link open in a new tab without another sign-in. Returns false if no open tab is signed in. */
export function takeKeyOfAnotherTab() {
  if (key || sessionStorage.getItem(REASON) !== null) {
    return false;
  }
  tabs.postMessage({ wanted: true });
  return new Promise((resolve) => {
    const waiting = AbortSignal.timeout(ANSWER_WITHIN_MS);
    const take = ({ data }) => data.key && !key && (session.keep(data.key), resolve(true));
    tabs.addEventListener("message", take, { signal: waiting });
    waiting.onabort = () => resolve(false);
  });
}

tabs.addEventListener("message", ({ data }) => {
  if (key && session.me && data.wanted) {
    tabs.postMessage({ key });
  } else if (key && data.signedOut === key && sessionStorage.getItem(KEY)) {
    signOut(data.reason || "You were signed out in another tab.");
  }
});

/** A value that survives a reload of this tab. Each caller has its own. */
export function saved(name, initial) {
  const slot = () => `payment-agent.${name}.${session.me.name}`;
  return {
    read: () => JSON.parse(sessionStorage.getItem(slot())) ?? initial,
    write: (value) => sessionStorage.setItem(slot(), JSON.stringify(value)),
  };
}

// A page that Back restores from memory must not outlive a sign-out.
addEventListener("pageshow", () => key === sessionStorage.getItem(KEY) || location.reload());
