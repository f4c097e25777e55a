// The form that adds or changes a budget. It is saved only after its effect on past payments has been shown.
import { money, typedAmount } from "../core/amounts.js";
import { demand, getAll } from "../core/api.js";
import { zone } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { count, words } from "../core/format.js";
import { plain } from "../core/wording.js";
import { windowName, WINDOWS } from "../parts/budget-views.js";
import { alertTo, confirmChange, formDialog, toast } from "../parts/dialogs.js";
import { checkboxes, choice, field, more, ticked } from "../parts/forms.js";
import { hint, notice, stack, table, when } from "../parts/widgets.js";
import { chosenPayees, idField, payeeChoices, readForEdit, saveIfUnchanged } from "./editor-fields.js";

const TEST = "See what it would have stopped";
const MOST_LISTED = 10;
const EFFECTS = { deny: "refused", hold: "held for approval", watch: "paid and reported" };

export const editBudget = (budget) => open(budget).catch(alertTo("The form could not be opened"));

async function open(shown) {
  const [budget, etag] = shown ? await readForEdit(`/budgets/${shown.id}`) : [];
  let tested;
  let edits = 0;

  function oninput({ result, go }) {
    tested = null;
    edits++;
    go.textContent = TEST;
    result.replaceChildren();
  }

  async function act({ id = budget.id, ...values }, { dialog, result, go }) {
    const draft = definitionOf(values);
    if (tested !== JSON.stringify(draft)) {
      const before = edits;
      const found = await demand("POST", "/budgets/backtest", draft);
      // A result must never sit under other values than its own.
      if (edits === before) {
        result.replaceChildren(effect(found, draft));
        tested = JSON.stringify(draft);
        go.textContent = "Save the budget";
      }
      return;
    }
    const { warnings = [] } = await saveIfUnchanged(`/budgets/${id}`, draft, etag);
    toast([`Saved the budget ${id}.`, ...warnings.map(plain)].join(" "));
    dialog.close();
  }

  const starter = {
    kind: "charge",

    window: "month",
    when_exceeded: "deny",
    time_zone: zone(),
  };
  const content = [!budget && idField("Name", "id"), await fields(budget ?? starter)];
  formDialog({ title: budget ? `The budget ${budget.id}` : "Add a budget", content, verb: TEST, oninput }, act);
}

const DEFINING = [
  "callers",
  "payees",
  "each",
  "kind",
  "currency",
  "window",
  "time_zone",
  "max_amount",
  "max_count",
  "when_exceeded",
];

async function fields(budget) {
  const clients = (await getAll("/callers")).filter(({ roles }) => roles.includes("client")).map(({ name }) => name);
  const agents = Object.fromEntries([...clients, ...(budget.callers ?? [])].map((name) => [name, name]));
  const windows = Object.fromEntries(
    [...Object.keys(WINDOWS), budget.window].map((window) => [window, words(windowName(window))]),
  );
  const effects = { deny: "Refused", hold: "Held", watch: "Reported" };
  return [
    h(
      "div",
      { class: "pairs" },
      field("At most this amount", "max_amount", { inputmode: "decimal", value: budget.max_amount }),
      field("Currency", "currency", {
        value: budget.currency,
        placeholder: "All, for a count",
        pattern: "[A-Za-z]{3}",
        maxlength: 3,
      }),
      field("At most this many", "max_count", { type: "number", min: 0, value: budget.max_count }),
      choice("Period", "window", windows, budget.window),
      choice("A payment over it is", "when_exceeded", effects, budget.when_exceeded),
      choice(
        "The budget is",
        "each",
        { "": "Shared", caller: "For each agent", payee: "For each payee", customer: "For each customer" },
        budget.each ?? "",
      ),
    ),
    checkboxes("Only these agents, or all if none is ticked", "caller", agents, budget.callers),
    more(
      budget.payees
        ? `Payees (${budget.payees.length} chosen), refunds and time zone`
        : "Payees, refunds and time zone",
      await payeeChoices("Only these payees, or all if none is ticked", budget.payees ?? []),
      choice("It counts", "kind", { charge: "Payments", refund: "Refunds" }, budget.kind),
      field("Time zone in which a day starts", "time_zone", { value: budget.time_zone }),
    ),
  ];
}

function definitionOf(values) {
  if (!values.max_amount && !values.max_count) {
    throw new Error("Give an amount, a number of payments, or both.");
  }
  if (values.max_amount && !values.currency) {
    throw new Error("Give the amount's currency. The budget then covers only that currency.");
  }
  const unlessEmpty = (names) => (names.length > 0 ? names : undefined);
  return {
    ...Object.fromEntries(DEFINING.map((name) => [name, values[name]])),
    callers: unlessEmpty(ticked(values, "caller")),
    payees: unlessEmpty(chosenPayees(values)),
    max_amount: typedAmount(values.max_amount, values.currency?.toUpperCase()),
    max_count: values.max_count && Number(values.max_count),
  };
}

function effect({ checked, complete, stopped, data }, draft) {
  if (checked === 0) {
    return notice(
      "plain",
      `It covers no past payment${draft.currency ? ` in ${draft.currency.toUpperCase()}` : ""}, so there is nothing to try it on.`,
    );
  }
  const among = `${complete ? "" : "the latest "}${count(checked, "past payment")}`;
  const cells = { Amount: money, Agent: ({ caller }) => caller, When: ({ at }) => when(at) };
  return stack(
    draft.currency && hint(`It covers only payments in ${draft.currency.toUpperCase()}.`),
    stopped === 0
      ? notice("good", `It would have stopped none of ${among}.`)
      : notice("warn", `${stopped} of ${among} would have been ${EFFECTS[draft.when_exceeded]}.`),
    stopped > 0 && table(data.slice(0, MOST_LISTED), cells),
    stopped > MOST_LISTED && hint(`These are the newest ${MOST_LISTED}.`),
  );
}

export const removeBudget = ({ id }) =>
  confirmChange({
    title: `Remove the budget ${id}?`,
    content: hint("It then stops nothing. Each agent's own limits still hold."),
    verb: "Remove the budget",
    danger: true,
    act: async () => {
      await demand("DELETE", `/budgets/${id}`);
      return `The budget ${id} is removed.`;
    },
  });
