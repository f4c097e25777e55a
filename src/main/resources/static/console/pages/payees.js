import { demand, get } from "../core/api.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { confirmChange } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { button, card, code, empty, facts, heading, hint, own, row, table } from "../parts/widgets.js";

export const payeesPage = () => [
  heading(
    "Payees",
    "Money goes only to the merchant or to someone listed here. Any other name is asked about.",
    may("operator") && button("Add a payee", () => edit(), { class: "primary" }),
  ),
  card(
    "Directory",
    live(() => get("/payees"), directory, { everyMs: 10_000 }),
  ),
];

function directory({ data }) {
  const actions = (payee) =>
    row(
      button("Edit", () => edit(payee), { "aria-label": `Edit ${payee.id}` }),
      button("Remove", () => remove(payee), { "aria-label": `Remove ${payee.id}` }),
    );
  const cells = {
    Name: (payee) => own(payee.name),
    "Also known as": (payee) => own(payee.aliases.join(", ")),
    Id: (payee) => code(payee.id),
    Account: (payee) => code(payee.account),
    ...(may("operator") && { Actions: actions }),
  };
  return data.length > 0 ? table(data, cells) : empty("No payees yet. An operator can add one.");
}

function edit(payee) {
  const aliases = field("Other names, one on each line", "aliases", { rows: 2 }, "textarea");
  aliases.querySelector("textarea").value = payee?.aliases.join("\n") ?? "";
  confirmChange({
    title: payee ? `Edit ${payee.id}` : "Add a payee",
    content: [
      !payee &&
        field("Id: letters, digits, dots, hyphens or underscores", "id", {
          required: true,
          pattern: "[A-Za-z0-9][\\w.\\-]*",
        }),
      field("Name", "name", { required: true, value: payee?.name }),
      aliases,
      field("Account at the provider", "account", { required: true, value: payee?.account }),
    ],
    verb: "Save",
    act: async ({ id = payee.id, aliases: lines = "", ...rest }) => {
      // PUT replaces, and adding must not quietly send someone's money to another account.
      if (!payee && (await get("/payees")).data.some((other) => other.id === id)) {
        throw new Error(`The id ${id} is taken. Choose another, or edit that payee.`);
      }
      const aliases = lines.split(/\s*\n\s*/).filter(Boolean);
      const { warnings = [] } = await demand("PUT", `/payees/${id}`, { ...rest, aliases });
      return [`Saved ${id}.`, ...warnings].join(" ");
    },
  });
}

const remove = (payee) =>
  confirmChange({
    title: `Remove ${payee.id}?`,
    content: [
      facts({ Name: own(payee.name), Account: code(payee.account) }),
      hint("Payments already made stay as they are. One that is held can no longer be approved."),
    ],
    verb: "Remove",
    danger: true,
    act: async () => {
      await demand("DELETE", `/payees/${payee.id}`);
      return `Removed ${payee.id}.`;
    },
  });
