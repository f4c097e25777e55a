// What surrounds every page: the navigation, and the state that on-call must see from anywhere.
import { get } from "../core/api.js";
import { clockTime, zone } from "../core/calendar.js";
import { h, patch } from "../core/dom.js";
import { words } from "../core/format.js";
import { live } from "../core/live.js";
import { onSandbox, session, signOut } from "../core/session.js";
import { TOOLS } from "../core/wording.js";
import { icon } from "./icons.js";
import { badge, button, own, row } from "./widgets.js";

const MOST_COUNTED = 50;
const HEALTH = {
  ALL_CLOSED: ["good", "All circuits closed"],
  DEGRADED: ["warn", "Circuit on trial"],
  OPEN_CIRCUIT: ["bad", "Circuit open"],
};

const state = { sections: () => [], current: null, waiting: 0, flagged: 0, alarm: null, heldOpen: false };

/** Whether an operator holds the payment circuit open, so that waiting will not close it. */
export const isHeldOpen = () => state.heldOpen;

/** `sections` gives the pages that the caller may see. `redraw` is called when its roles have changed. */
export function showShell(sections, redraw) {
  Object.assign(state, { sections, redraw });
  const health = live(read, showHealth, { inBackground: true, onFailure: showSilence });
  const signOutButton = session.key() && button("Sign out", () => signOut());
  document.getElementById("bar").replaceChildren(row(health, modeBadge()), row(whoAndWhere, signOutButton));
  showCaller();
  document.body.classList.add("signed-in");
}

const whoAndWhere = h("span", { class: "caller" });

function showCaller() {
  const { name, roles } = session.me;
  patch(whoAndWhere, [h("strong", null, own(name)), ` ${roles.join(", ")} · Times in ${zone()}`]);
}

function modeBadge() {
  const { provider, mode } = session.me;
  if (onSandbox() || provider === "none") {
    return badge("plain", onSandbox() ? "Sandbox: no real money" : "Bank payments only");
  }
  return mode === "live" ? badge("warn", `${words(provider)}: live`) : badge("wait", `${words(provider)}: test mode`);
}

export function updateNav(current = state.current) {
  state.current = current;
  const counts = { approvals: [state.waiting, "waiting"], payments: [state.flagged, "flagged"] };
  const entry = (section) =>
    h(
      "a",
      { href: `#/${section.path}`, "aria-current": section === current && "page" },
      icon(section.icon),
      section.label,
      tally(...(counts[section.path] ?? [])),
    );
  patch(document.getElementById("nav"), state.sections().map(entry));
  document.title = [state.alarm, current?.label, "payment-agent"].filter(Boolean).join(" · ");
}

function tally(number, meaning) {
  const text = number >= MOST_COUNTED ? `${MOST_COUNTED}+` : number;
  return number > 0 && h("span", { class: "tally" }, text, h("span", { class: "unseen" }, ` ${meaning}`));
}

const read = () =>
  Promise.all([
    get("/circuits"),
    get("/me").catch(() => session.me),
    get("/restore").catch(() => null),
    // The circuits are still worth showing while the database is down.
    ...[
      get("/payments", { status: "awaiting_approval", limit: MOST_COUNTED }),
      get("/runs", { outcome: "paused", limit: MOST_COUNTED }),
      get("/payments", { flagged: true, limit: MOST_COUNTED }),
    ].map((page) => page.then(({ data }) => decisionsIn(data)).catch(() => null)),
  ]);

/** The held payments of a run are one decision. */
export const decisionsIn = (items) =>
  new Set(items.map((item) => (item.status === "awaiting_approval" && item.batch_id) || item.id)).size;

function showHealth([report, me, restore, held, paused, flagged]) {
  const rolesChanged = me.roles.join() !== session.me.roles.join();
  session.me = me;
  showCaller();
  if (rolesChanged) {
    state.redraw();
  }
  state.heldOpen = report.breakers.some(({ name, forced }) => name === "paymentService" && forced);
  const [tone, text] = HEALTH[report.overall_status];
  state.alarm = tone !== "good" && text;
  // A count that could not be read is not zero, so the last ones stay.
  if (![held, paused, flagged].includes(null)) {
    Object.assign(state, { waiting: held + paused, flagged });
  }
  updateNav();
  const off = me.switched_off.map((tool) => badge("bad", `${TOOLS[tool]} is switched off`));
  const restored = restore?.held && h("a", { href: "#/overview" }, badge("bad", "Held after a restore"));
  return h(
    "div",
    { class: "row", "aria-live": "polite" },
    h("a", { href: "#/circuits", class: "row" }, badge(tone, text), off),
    restored,
  );
}

function showSilence(failure, last) {
  state.alarm = "No contact";
  updateNav();
  return h("span", { role: "alert" }, badge("bad", last ? `No contact since ${clockTime(last.at)}` : "No contact"));
}
