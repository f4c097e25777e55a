import { demand, get, messageOf, send } from "../core/api.js";
import { typedAmount } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { may } from "../core/session.js";
import { alertTo, confirmChange, finish, showDialog } from "../parts/dialogs.js";
import { fileButton } from "../parts/file-button.js";
import { checkbox, field, lines, listField, more, submit } from "../parts/forms.js";
import { listing, searchField } from "../parts/listing.js";
import { button, code, facts, heading, hint, notice, own, row, table } from "../parts/widgets.js";

const CHANGED =
  "Someone has changed or removed this payee since you opened it. Nothing was saved. Go back, and open it again.";

export const payeesPage = (query) => [
  heading(
    "Payees",
    "Money goes only to the merchant, which is you, or to someone listed here. Any other name is asked about.",
    may("operator") && fileButton("Import from CSV", importPayees),
    may("operator") && button("Add a payee", () => edit(), { class: "primary" }),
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

const accounts = (payee) => row(code(payee.account), code(payee.bank_account?.iban));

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
    Name: (payee) => h("a", { href: `#/payments?payee=${payee.id}` }, own(payee.name)),
    "Also known as": (payee) => own(payee.aliases.join(", ")),
    Id: (payee) => code(payee.id),
    Account: accounts,
    ...(may("operator") && { Actions: (payee) => row(action("Edit", edit, payee), action("Remove", remove, payee)) }),
  });
}

/** The ETag makes the service refuse the change if someone else has made one meanwhile. */
async function withCurrent({ id, name }, act) {
  const reply = await send("GET", `/payees/${id}`);
  reply.ok ? act(reply.body, reply.etag) : alertTo(name)(new Error(messageOf(reply)));
}

const fields = (payee) => [
  !payee &&
    field("Id: letters, digits, dots, hyphens or underscores", "id", {
      required: true,
      pattern: "[A-Za-z0-9][\\w.\\-]*",
    }),
  field("Name", "name", { required: true, value: payee?.name }),
  listField("Other names, one on each line", "aliases", payee?.aliases),
  field("Account at the provider", "account", { value: payee?.account }),
  field("Or its IBAN, for euros by bank", "iban", { value: payee?.bank_account?.iban }),
  field("Account holder, if that is not the name above", "holder", { value: payee?.bank_account?.holder }),
  field("BIC (optional)", "bic", { value: payee?.bank_account?.bic }),
  more(
    "Invoices, region and fee",
    listField("VAT numbers and IBANs on its invoices, one on each line", "identifiers", payee?.identifiers),
    checkbox("Charge in its own name, as a payee in another region needs", "abroad", payee?.on_behalf_of),
    field("The percentage that you keep", "percent", { inputmode: "decimal", value: payee?.application_fee?.percent }),
  ),
];

function edit(payee, etag) {
  async function act({ id = payee.id, name, account, iban, holder, bic, aliases, identifiers, abroad, percent }) {
    const wanted = {
      name,
      account,
      bank_account: iban ? { iban, holder: holder ?? name, bic } : {},
      aliases: lines(aliases),
      identifiers: lines(identifiers),
      on_behalf_of: Boolean(abroad),
      application_fee: { ...payee?.application_fee, percent: typedAmount(percent?.replace("%", "")) },
    };
    const reply = await send("PUT", `/payees/${id}`, wanted, payee ? { "If-Match": etag } : { "If-None-Match": "*" });
    if (!reply.ok && !(reply.status === 412 && (await isStored(id, wanted)))) {
      const conflict = payee ? CHANGED : `The id ${id} is taken. Choose another, or edit that payee.`;
      throw new Error(reply.status === 412 ? conflict : messageOf(reply));
    }
    return [`Saved ${name}.`, ...(reply.body.warnings ?? [])].join(" ");
  }

  confirmChange({ title: payee ? `Edit ${payee.name}` : "Add a payee", content: fields(payee), verb: "Save", act });
}

/** Whether an earlier try, whose reply was lost, has already saved this. */
async function isStored(id, wanted) {
  const { ok, body } = await send("GET", `/payees/${id}`);
  const essence = (payee) =>
    JSON.stringify([
      payee.name,
      payee.account ?? "",
      payee.bank_account?.iban?.toUpperCase().replace(/\W/g, ""),
      payee.bank_account?.holder,
      payee.aliases,
      payee.identifiers ?? [],
      Boolean(payee.on_behalf_of),
      Number(payee.application_fee?.percent ?? 0),
    ]).normalize();
  return ok && essence(body) === essence(wanted);
}

const remove = (payee, etag) =>
  confirmChange({
    title: `Remove ${payee.name}?`,
    content: [
      facts({ Id: code(payee.id), Account: accounts(payee) }),
      hint("Payments already made stay as they are. One that is held or scheduled can no longer be sent."),
    ],
    verb: "Remove",
    danger: true,
    act: async () => {
      await demand("DELETE", `/payees/${payee.id}`, undefined, { "If-Match": etag }).catch((failure) => {
        // It is gone already, perhaps by an earlier try whose reply was lost.
        if (failure.status !== 404) {
          throw failure.status === 412 ? new Error(CHANGED) : failure;
        }
      });
      return `Removed ${payee.name}.`;
    },
  });
