// Fields that the agent's form and the budget's form share.
import { get } from "../core/api.js";
import { checkboxes, field, lines, listField, ticked } from "../parts/forms.js";
import { hint, own } from "../parts/widgets.js";

const MOST_OFFERED = 200;

export const idField = (label, name) =>
  field(`${label}: letters, digits, dots, hyphens or underscores`, name, {
    required: true,
    pattern: "[A-Za-z0-9][\\w.\\-]*",
  });

/** Read them back with `chosenPayees`. */
export async function payeeChoices(legend, chosen = []) {
  const { data, next_cursor: more } = await get("/payees", { limit: MOST_OFFERED });
  const names = Object.fromEntries([...chosen.map((id) => [id, id]), ...data.map(({ id, name }) => [id, own(name)])]);
  return [
    Object.keys(names).length > 0 ? checkboxes(legend, "payee", names, chosen) : hint("There are no payees yet."),
    more && listField("The ids of further payees, one on each line", "more_payees"),
  ];
}

export const chosenPayees = (values) => [...ticked(values, "payee"), ...lines(values.more_payees)];
