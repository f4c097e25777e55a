import { demand, get, messageOf, send } from "../core/api.js";
import { h } from "../core/dom.js";
import { may } from "../core/session.js";
import { alertTo, finish, showDialog } from "../parts/dialogs.js";
import { fileButton } from "../parts/file-button.js";
import { submit } from "../parts/forms.js";
import { listing, searchField } from "../parts/listing.js";
import { accountsOf } from "../parts/payment-views.js";
import { button, code, heading, hint, notice, own, row, table } from "../parts/widgets.js";
import { addPayee, editPayee, removePayee } from "./payee-editor.js";

export const payeesPage = (query) => [
  heading(
    "Payees",
    "Money goes only to the merchant, which is you, or to someone listed here. Any other name is asked about.",
    may("operator") && fileButton("Import from CSV", importPayees),
    may("operator") && button("Add a payee", () => addPayee(), { class: "primary" }),
  ),
  listing({
    section: "payees",
    query,
    filters: [searchField("Part of a name", "q", query), submit("Search", "")],
    load: (filter) => get("/payees", { ...filter, limit: 50 }),
    render: directory,
    turns: ["Previous", "Next"],
    none: (filtered) => (filtered ? "No payee matches." : "No payees yet. An operator can add one."),
  }),
];

async function importPayees(file) {
  const { created, updated, unchanged, warnings } = await demand("POST", "/payees/import", file);
  finish(
    showDialog("Payees imported"),
    hint(`Added: ${created.length}. Changed: ${updated.length}. Unchanged: ${unchanged.length}.`),
    warnings.map((warning) => notice("warn", warning)),
  );
}

function directory(payees) {
  const action = (verb, act, payee) =>
    button(verb, () => withCurrent(payee, act), { "aria-label": `${verb} ${payee.name}` });
  return table(payees, {
    Name: (payee) => h("a", { href: `#/payments?payee_id=${payee.id}` }, own(payee.name)),
    "Also known as": (payee) => own(payee.aliases.join(", ")),
    Id: (payee) => code(payee.id),
    Account: accountsOf,
    ...(may("operator") && {
      Actions: (payee) => row(action("Edit", editPayee, payee), action("Remove", removePayee, payee)),
    }),
  });
}

/** The ETag makes the service refuse the change if someone else has made one meanwhile. */
async function withCurrent({ id, name }, act) {
  const reply = await send("GET", `/payees/${id}`);
  (reply.ok ? act(reply.body, reply.etag) : Promise.reject(new Error(messageOf(reply)))).catch(alertTo(name));
}
