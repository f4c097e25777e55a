// The dialogs that add, change and remove a payee.
import { byCurrency, totalsOf } from "../core/amounts.js";
import { demand, get, messageOf, send } from "../core/api.js";
import { count } from "../core/format.js";
import { plain } from "../core/wording.js";
import { canBeWithdrawn } from "../parts/approval-actions.js";
import { confirmChange } from "../parts/dialogs.js";
import { checkbox, field, lines, listField, more } from "../parts/forms.js";
import { accountsOf } from "../parts/payment-views.js";
import { code, facts, hint, notice } from "../parts/widgets.js";
import { idField } from "./editor-fields.js";

const CHANGED =
  "Someone has changed or removed this payee since you opened it. Nothing was saved. Go back, and open it again.";

const MOST_COUNTED = 100;

const fields = (payee) => [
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

/** `starter` fills the form in, `advice` stands above it, and `saved` is called afterwards. */
export function addPayee({ starter = {}, advice, saved } = {}) {
  const id = idField("Id", "id");
  id.lastChild.value = starter.id ?? "";
  edit({ title: "Add a payee", content: [advice, id, fields(starter)], saved });
}

export async function editPayee(payee, etag) {
  const warning = await waitingFor(payee, "If you change its account");
  edit({ title: `Edit ${payee.name}`, content: [warning, fields(payee)], payee, etag });
}

async function waitingFor({ id }, change) {
  const pages = await Promise.all(
    ["awaiting_approval", "scheduled", "pending"].map((status) =>
      get("/payments", { payee: id, status, limit: MOST_COUNTED }),
    ),
  );
  const waiting = pages.flatMap(({ data }) => data).filter(canBeWithdrawn);
  const what = `${pages.some((page) => page.next_cursor) ? "at least " : ""}${count(waiting.length, "payment")} of ${totalsOf(byCurrency(waiting))}`;
  return (
    waiting.length > 0 &&
    notice("warn", `This payee has ${what} waiting. ${change}, what waits is not sent, and must be ordered again.`)
  );
}

function edit({ title, content, payee, etag, saved }) {
  async function act({ id = payee.id, name, account, iban, holder, bic, aliases, identifiers, abroad, percent }) {
    if (!iban && (holder || bic)) {
      throw new Error("An account holder and a BIC need an IBAN. Give it, or empty them.");
    }
    const wanted = {
      name,
      account,
      bank_account: iban ? { iban, holder: holder ?? name, bic } : {},
      aliases: lines(aliases),
      identifiers: lines(identifiers),
      on_behalf_of: Boolean(abroad),
      application_fee: { ...payee?.application_fee, percent: typedPercent(percent) },
    };
    const reply = await send("PUT", `/payees/${id}`, wanted, payee ? { "If-Match": etag } : { "If-None-Match": "*" });
    if (!reply.ok && !(reply.status === 412 && (await isStored(id, wanted)))) {
      const conflict = payee ? CHANGED : `The id ${id} is taken. Choose another, or edit that payee.`;
      throw new Error(reply.status === 412 ? conflict : messageOf(reply));
    }
    saved?.();
    return [`Saved ${name}.`, ...(reply.body.warnings ?? []).map(plain)].join(" ");
  }

  confirmChange({ title, content, verb: "Save", act });
}

function typedPercent(text) {
  const number = text?.replace(/\s*%$/, "").replace(",", ".");
  if (number && !/^\d+(\.\d+)?$/.test(number)) {
    throw new Error(`“${text}” is not a percentage. Write it like 2.5.`);
  }
  return number;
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

export const removePayee = async (payee, etag) =>
  confirmChange({
    title: `Remove ${payee.name}?`,
    content: [
      facts({ Id: code(payee.id), Account: accountsOf(payee) }),
      await waitingFor(payee, "If you remove it"),
      hint("Payments already made stay as they are."),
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
