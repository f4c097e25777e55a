// What staff can do about one agent.
import { demand } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { session } from "../core/session.js";
import { alertTo, confirmChange, finish, showDialog } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { badge, button, hint } from "../parts/widgets.js";

export const agentBadge = ({ status }) => badge(status === "active" ? "good" : "bad", words(status));

/** Stopping an agent is urgent, so its reason is optional. */
export function suspensionButton({ name, suspension }) {
  if (suspension) {
    return button("Reinstate", () => reinstate(name), { "aria-label": `Reinstate ${name}` });
  }
  const suspend = () =>
    confirmChange({
      title: `Suspend ${name}?`,
      content: [
        hint("It can pay nothing, and its waiting payments will need approval."),
        field("Reason (optional)", "reason"),
      ],
      verb: "Suspend",
      danger: true,
      act: async ({ reason = "No reason was given." }) => {
        await demand("POST", `/callers/${name}/suspend`, { reason });
        return `${name} is suspended.`;
      },
    });
  return name !== session.me.name && button("Suspend", suspend, { "aria-label": `Suspend ${name}` });
}

const reinstate = (name) =>
  confirmChange({
    title: `Reinstate ${name}?`,
    content: [
      hint(
        "Unless it has expired, it can pay again at once. First reject any of its waiting payments that should not be sent.",
      ),
      field("Reason", "reason", { required: true }),
    ],
    verb: "Reinstate",
    act: async (values) => {
      const { status } = await demand("POST", `/callers/${name}/reinstate`, values);
      return status === "active" ? `${name} is active again.` : `${name} is no longer suspended, but it has expired.`;
    },
  });

/** The dialog opens only once the key has come, so closing one early cannot lose it. */
export const makeKey = (name) =>
  demand("POST", `/callers/${name}/keys`).then(
    ({ key }) =>
      finish(
        showDialog(`The new key of ${name}`),
        hint("Copy it now, since it is never shown again. The agent sends it as a bearer token."),
        h("code", { class: "secret", tabindex: 0, "aria-label": "The key" }, key),
      ),
    alertTo("No key came. If one appears in the list, revoke it"),
  );

export const revokeKey = (name, key) =>
  confirmChange({
    title: `Revoke this key of ${name}?`,
    content: hint(`The key ${key.id} was made at ${fullTime(key.created_at)}. Whoever uses it is refused from now on.`),
    verb: "Revoke the key",
    danger: true,
    act: async () => {
      await demand("DELETE", `/callers/${name}/keys/${key.id}`);
      return "The key is revoked.";
    },
  });

export const deleteAgent = (name) =>
  confirmChange({
    title: `Delete ${name}?`,
    content: hint("Its keys stop working, and its name can never be used again. Its payments are kept."),
    verb: "Delete the agent",
    danger: true,
    act: async () => {
      await demand("DELETE", `/callers/${name}`);
      location.hash = "#/agents";
      return `${name} is deleted.`;
    },
  });
