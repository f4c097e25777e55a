// What staff can do about one agent.
import { demand } from "../core/api.js";
import { h } from "../core/dom.js";
import { fullTime, words } from "../core/format.js";
import { session } from "../core/session.js";
import { alertTo, confirmChange, finish, showDialog, toast } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { badge, button, hint } from "../parts/widgets.js";

export const agentBadge = ({ status }) => badge(status === "active" ? "good" : "bad", words(status));

/** Stopping an agent takes one click, because it is urgent and can be undone. */
export function suspensionButton({ name, suspension }) {
  if (suspension) {
    return button("Reinstate", () => reinstate(name), { "aria-label": `Reinstate ${name}` });
  }
  const suspend = () =>
    demand("POST", `/callers/${name}/suspend`, { reason: "Suspended from the console." }).then(
      () => toast(`${name} is suspended. It can pay nothing, and its waiting payments will not be sent.`),
      alertTo(`${name} may not be suspended yet`),
    );
  return name !== session.me.name && button("Suspend", suspend, { "aria-label": `Suspend ${name}` });
}

const reinstate = (name) =>
  confirmChange({
    title: `Reinstate ${name}?`,
    content: [
      hint("It can pay again at once. First reject any of its waiting payments that should not be sent."),
      field("Reason", "reason", { required: true }),
    ],
    verb: "Reinstate",
    act: async (values) => {
      await demand("POST", `/callers/${name}/reinstate`, values);
      return `${name} is active again.`;
    },
  });

/** The dialog opens only once the key has come, so closing one early cannot lose it. */
export const makeKey = (name) =>
  demand("POST", `/callers/${name}/keys`).then(
    ({ key }) =>
      finish(
        showDialog(`The new key of ${name}`),
        hint("Copy it now, since it is never shown again. The agent sends it as a bearer token."),
        h("input", { readonly: true, value: key, "aria-label": "The key", onfocus: (event) => event.target.select() }),
      ),
    alertTo("No key came. If one appears in the list, revoke it"),
  );

export const revokeKey = (name, key) =>
  confirmChange({
    title: `Revoke this key of ${name}?`,
    content: hint(`It was made at ${fullTime(key.created_at)}. Whoever uses it is refused from now on.`),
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
