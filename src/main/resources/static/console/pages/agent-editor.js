// The form that adds an agent, or changes its powers.
import { typedAmount } from "../core/amounts.js";
import { dayOf, instantOf, zone } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { lengthOf } from "../core/format.js";
import { session } from "../core/session.js";
import { plain, TOOLS } from "../core/wording.js";
import { alertTo, confirmChange } from "../parts/dialogs.js";
import { checkbox, checkboxes, choice, field, lines, listField, more, ticked } from "../parts/forms.js";
import { chosenPayees, idField, payeeChoices, readForEdit, saveIfUnchanged } from "./editor-fields.js";

const ROLES = {
  client: "Pays",
  approver: "Approves",
  operator: "Operates",
  admin: "Administers",
  viewer: "Only reads",
};
const LIMITS = {
  per_payment: "Per payment",
  per_day: "Per day",
  approval_above: "Approval above",
  second_approval_above: "Two approvals above",
};

export const DUPLICATE_WINDOWS = {
  PT0S: "Is paid",
  PT1H: "Is held within an hour",
  PT24H: "Is held within a day",
  P7D: "Is held within a week",
};

export const TRUST = {
  none: "Only orders that code reads whole",
  unopposed: "Also the model's reading, if code has no doubt",
  supported: "Any reading that the text supports",
};

/** A new agent starts with little power. */
const starter = () => ({
  roles: ["client"],
  tools: ["process_payment", "find_payments"],
  payees: [],
  limits: { [session.me.default_currency]: { per_payment: "100", per_day: "500", approval_above: "50" } },
  duplicate_window: "PT24H",
  trust_model: "none",
});

export const editAgent = (caller) => open(caller).catch(alertTo("The form could not be opened"));

async function open(shown) {
  const [caller, etag] = shown ? await readForEdit(`/callers/${shown.name}`) : [];

  async function act({ name = caller.name, ...values }) {
    const { warnings = [] } = await saveIfUnchanged(`/callers/${name}`, definitionOf(values, caller), etag);
    location.hash = `#/agents/${name}`;
    return [`Saved ${name}.`, ...warnings.map(plain)].join(" ");
  }

  const content = [!caller && idField("Name", "name"), await fields(caller ?? starter())];
  confirmChange({ title: caller ? `The powers of ${caller.name}` : "Add an agent", content, verb: "Save", act });
}

async function fields(caller) {
  // Every agent may ask a question, and find_charges comes with the refunds of checkout charges.
  const isOffered = (name) => name !== "ask_user" && (name !== "find_charges" || caller.tools.includes(name));
  const tools = Object.fromEntries(Object.entries(TOOLS).filter(([name]) => isOffered(name)));
  const window = caller.duplicate_window;
  const ages = ["P7D", "P30D", "P90D", "P180D", "P365D", caller.checkout_refunds].filter(Boolean);
  return [
    checkboxes("Roles", "role", ROLES, caller.roles),
    checkboxes("What it may do", "tool", tools, caller.tools),
    checkbox("It may pay any payee", "any_payee", caller.payees === "*"),
    await payeeChoices("Or only these payees", caller.payees === "*" ? [] : caller.payees),
    Object.entries(caller.limits).map(([currency, limits], index) => limitFields(index, currency, limits)),
    more("Limits in another currency", limitFields(Object.keys(caller.limits).length)),
    more(
      "Whose money it spends",
      field("Customer at the provider, or empty if it may name one", "customer", { value: caller.customer }),
      field("Saved payment method", "payment_method", { value: caller.payment_method }),
      field("Its type, if it is not a card", "payment_method_type", {
        value: caller.payment_method_type,
        placeholder: "sepa_debit",
      }),
      field("Mandate for a bank debit", "mandate", { value: caller.mandate }),
      checkbox("It may name the payer in each request", "name_payer", caller.name_payer),
    ),
    more(
      "More powers",
      checkbox(
        "It may send only exact fields, and no words or documents",
        "only_fields",
        caller.instructions === false,
      ),
      checkbox("It must name a payee, and may not pay the merchant", "require_payee", caller.require_payee),
      choice(
        "A repeat of a payment",
        "duplicate_window",
        { [window]: `Is held within ${lengthOf(window)}`, ...DUPLICATE_WINDOWS },
        window,
      ),
      choice("What it pays with no question", "trust_model", TRUST, caller.trust_model),
      listField("Other agents whose payments it may refund, one on each line", "refunds_for", caller.refunds_for),
      choice(
        "Charges from your own checkout that it may refund",
        "checkout_refunds",
        { "": "None", ...Object.fromEntries(ages.map((age) => [age, `Up to ${lengthOf(age)} old`])) },
        caller.checkout_refunds ?? "",
      ),
      listField("Its subjects at the identity provider, one on each line", "subjects", caller.subjects),
      field(`Expires at the start of this day in ${zone()}`, "expires_on", {
        type: "date",
        value: caller.expires_at && dayOf(caller.expires_at),
      }),
    ),
  ];
}

const limitFields = (index, currency, limits = {}) =>
  h(
    "fieldset",
    { class: "pairs" },
    h("legend", null, "Limits"),
    field("Currency", `currency.${index}`, { value: currency, pattern: "[A-Za-z]{3}", maxlength: 3 }),
    Object.entries(LIMITS).map(([name, label]) =>
      field(label, `${name}.${index}`, { inputmode: "decimal", value: limits[name] }),
    ),
  );

/** The service would fill an empty limit in with its default, which may be far higher. So none may be empty. */
function limitsOf(values) {
  const limits = {};
  for (const index of new Set(Object.keys(values).flatMap((key) => key.match(/^\w+\.(\d+)$/)?.[1] ?? []))) {
    const currency = values[`currency.${index}`]?.toUpperCase();
    if (!currency) {
      throw new Error("Some limits have no currency. Give it, or empty those limits.");
    }
    if (limits[currency]) {
      throw new Error(`There are two sets of limits in ${currency}. Keep one.`);
    }
    const given = Object.keys(LIMITS).map((name) => [name, typedAmount(values[`${name}.${index}`], currency)]);
    const [missing] = given.find(([name, amount]) => !amount && name !== "second_approval_above") ?? [];
    if (missing) {
      throw new Error(
        `“${LIMITS[missing]}” is empty for ${currency}. Give an amount, or empty all of that currency's fields.`,
      );
    }
    limits[currency] = Object.fromEntries(given);
  }
  return limits;
}

function definitionOf(values, before) {
  const {
    expires_on: day,
    customer,
    payment_method,
    payment_method_type,
    mandate,
    duplicate_window,
    trust_model,
  } = values;
  return {
    roles: ticked(values, "role"),
    tools: ticked(values, "tool"),
    payees: values.any_payee ? "*" : chosenPayees(values),
    limits: limitsOf(values),
    require_payee: Boolean(values.require_payee),
    name_payer: Boolean(values.name_payer),
    instructions: !values.only_fields,
    refunds_for: lines(values.refunds_for),
    checkout_refunds: values.checkout_refunds,
    subjects: lines(values.subjects),
    expires_at:
      day && (before?.expires_at && dayOf(before.expires_at) === day ? before.expires_at : instantOf(`${day}T00:00`)),
    ...{ customer, payment_method, payment_method_type, mandate, duplicate_window, trust_model },
  };
}
