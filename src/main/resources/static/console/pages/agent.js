import { find } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { lengthOf, words } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { TOOLS } from "../core/wording.js";
import { button, card, code, columns, empty, facts, heading, hint, notice, own, row, table } from "../parts/widgets.js";
import { agentBadge, deleteAgent, makeKey, revokeKey, suspensionButton } from "./agent-actions.js";
import { DUPLICATE_WINDOWS, editAgent, TRUST } from "./agent-editor.js";
import { loadAgents, spendingOf } from "./agents.js";
import { limitsTable } from "./try-limits.js";

const MOST_NAMED = 20;

export function agentPage(name) {
  async function load() {
    const data = await loadAgents();
    const caller = data.callers.find((candidate) => candidate.name === name);
    if (!caller) {
      throw new Error("There is no such agent.");
    }
    const ids = caller.payees === "*" ? [] : caller.payees;
    const named = await Promise.all(
      ids.slice(0, MOST_NAMED).map(async (id) => (await find(`/payees/${id}`))?.name ?? id),
    );
    return { ...data, caller, payees: [...named, ...ids.slice(MOST_NAMED)] };
  }

  return live(load, render, { everyMs: 5000 });
}

function render(data) {
  const { caller } = data;
  const { name, suspension } = caller;
  const editable = caller.source === "api" && may("admin");
  const pays = caller.roles.includes("client");
  return [
    heading(name, agentBadge(caller), [
      editable && button("Edit its powers", () => editAgent(caller), { class: "primary" }),
      suspensionButton(caller),
      editable && button("Delete", () => deleteAgent(name)),
    ]),
    suspension &&
      notice("bad", [`${suspension.by} suspended it at ${fullTime(suspension.at)}: `, own(suspension.reason)]),
    caller.source !== "api" &&
      notice("plain", "It comes from the service's settings, so its powers and keys are changed there."),
    columns(
      card("Powers", facts({ Roles: caller.roles.map(words).join(", "), ...(pays && powers(caller, data.payees)) })),
      pays &&
        card(
          "Spending",
          spendingOf(caller, data),
          limitsTable(caller.limits),
          h("a", { href: `#/payments?caller=${name}` }, "Its payments"),
        ),
    ),
    caller.source === "api" && keys(caller, editable),
  ];
}

const powers = (caller, payees) => ({
  "May use":
    caller.tools
      .filter((tool) => tool !== "ask_user")
      .map((tool) => TOOLS[tool])
      .join(", ") || "Nothing",
  "May pay": [
    caller.payees === "*" ? "Any payee" : own(payees.join(", ")) || "No payee",
    !caller.require_payee && ", and the merchant",
  ],
  Charges: caller.customer
    ? [code(caller.customer), " with ", code(caller.payment_method)]
    : caller.name_payer
      ? "The payer that it names"
      : "Nobody at a real provider, since it has no payer and may not name one",
  "Refunds for": caller.refunds_for.join(", "),
  "Refunds checkout charges": caller.checkout_refunds && `Up to ${lengthOf(caller.checkout_refunds)} old`,
  "A repeat": DUPLICATE_WINDOWS[caller.duplicate_window] ?? `Is held within ${lengthOf(caller.duplicate_window)}`,
  "Pays at once": TRUST[caller.trust_model],
  Expires: caller.expires_at && fullTime(caller.expires_at),
});

function keys({ name, keys: all }, editable) {
  const revoke = (key) => button("Revoke", () => revokeKey(name, key), { "aria-label": `Revoke the key ${key.id}` });
  const cells = {
    Key: ({ id }) => code(id),
    Made: (key) => fullTime(key.created_at),
    ...(editable && { Actions: revoke }),
  };
  return card(
    "Keys",
    all.length > 0 ? table(all, cells) : empty("It has no key yet, so it cannot call the service."),
    editable &&
      row(
        button("Make a key", () => makeKey(name)),
        hint("A key is shown only once."),
      ),
  );
}
