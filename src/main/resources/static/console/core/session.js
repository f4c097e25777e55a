// Who is calling. The key lasts as long as the tab, and goes only into the Authorization header.
const KEY = "payment-agent.key";

export const session = {
  /** The reply of GET /me, once there is one. */
  me: null,
  key: () => sessionStorage.getItem(KEY),
  keep: (key) => sessionStorage.setItem(KEY, key),
  forget: () => sessionStorage.removeItem(KEY),
};

export const may = (role) => session.me.roles.includes(role);

export const onSandbox = () => session.me.provider === "sandbox";

/** Reloading drops everything that was read with the key. */
export function signOut() {
  session.forget();
  location.reload();
}
