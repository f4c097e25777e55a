// Who is calling. The key or token lasts as long as the tab, and goes only into the Authorization header.
const KEY = "payment-agent.key";
const REASON = "payment-agent.signed-out";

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

export const onSandbox = () => session.me.provider === "sandbox";

/** Reloading drops everything that was read with the key. The sign-in page then shows the reason. */
export function signOut(reason = "") {
  sessionStorage.removeItem(KEY);
  sessionStorage.setItem(REASON, reason);
  location.reload();
}

export function takeSignOutReason() {
  const reason = sessionStorage.getItem(REASON);
  sessionStorage.removeItem(REASON);
  return reason;
}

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
