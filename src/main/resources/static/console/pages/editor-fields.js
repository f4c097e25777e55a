// What the agent's form and the budget's form share.
import { get, messageOf, send } from "../core/api.js";
import { checkboxes, field, lines, listField, ticked } from "../parts/forms.js";
import { hint, own } from "../parts/widgets.js";

const MOST_OFFERED = 200;

/** Reads what is to be edited again, with the ETag that its save will need. */
export async function readForEdit(path) {
  const reply = await send("GET", path);
  if (!reply.ok) {
    throw new Error(messageOf(reply));
  }
  return [reply.body, reply.etag];
}

/** A PUT replaces everything, so it must not land on a newer change. With no ETag, it only adds. */
export async function saveIfUnchanged(path, definition, etag) {
  const reply = await send("PUT", path, definition, etag ? { "If-Match": etag } : { "If-None-Match": "*" });
  if (!reply.ok) {
    const conflict = etag
      ? "It has changed since you opened it. Go back, and open it again."
      : "That name is taken, perhaps by an earlier try of yours that got no reply. Go back to see what has it, or choose another.";
    throw new Error(reply.status === 412 ? conflict : messageOf(reply));
  }
  return reply.body;
}

export const idField = (label, name) =>
  field(`${label}: letters, digits, dots, hyphens or underscores`, name, {
    required: true,
    pattern: "[A-Za-z0-9][\\w.\\-]*",
  });

/** Read them back with `chosenPayees`. */
export async function payeeChoices(legend, chosen = []) {
  const { data, next_cursor: more } = await get("/payees", { limit: MOST_OFFERED });
  const names = Object.fromEntries([
    ...chosen.map((id) => [id, id]),
    ...data.map(({ id, name }) => [
      id,
      [own(name), data.some((other) => other.name === name && other.id !== id) && ` (${id})`],
    ]),
  ]);
  return [
    Object.keys(names).length > 0 ? checkboxes(legend, "payee", names, chosen) : hint("There are no payees yet."),
    more && listField("The ids of further payees, one on each line", "more_payees"),
  ];
}

export const chosenPayees = (values) => [...ticked(values, "payee"), ...lines(values.more_payees)];
