import { money } from "../core/amounts.js";
import { get, getAll } from "../core/api.js";
import { today } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { binds, budgetUse } from "../parts/budget-views.js";
import { button, card, empty, heading, hint, link, own, row, table } from "../parts/widgets.js";
import { agentBadge, suspensionButton } from "./agent-actions.js";
import { editAgent } from "./agent-editor.js";
import { editBudget, removeBudget } from "./budget-editor.js";

const WHEN_EXCEEDED = { deny: "Refused", hold: "Held for approval", watch: "Paid, and reported" };

export const agentsPage = () => [
  heading(
    "Agents",
    "Every program and person that has a key, and what each has spent.",
    may("admin") && [
      button("Add an agent", () => editAgent(), { class: "primary" }),
      button("Add a budget", () => editBudget()),
    ],
  ),
  live(loadAgents, render, { everyMs: 5000 }),
];

export async function loadAgents() {
  const [callers, budgets, totals] = await Promise.all([
    getAll("/callers"),
    get("/budgets"),
    get("/reports/totals", { by: "caller", moved_from: today(), origin: "service" }),
  ]);
  const payees = budgets.data.some((budget) => budget.payees) ? (await get("/payees")).data : [];
  return {
    callers,
    budgets: budgets.data,
    totals: totals.data,
    payeeNames: new Map(payees.map(({ id, name }) => [id, name])),
  };
}

export function spendingOf({ name, limits, roles }, { budgets, totals }) {
  if (!roles.includes("client")) {
    return null;
  }
  const charged = totals
    .filter(({ caller }) => caller === name)
    .map(({ charged: amount, currency }) => {
      const limit = limits[currency] ? ` of ${money({ amount: limits[currency].per_day, currency })}` : "";
      return h("p", null, `${money({ amount, currency })}${limit} today`);
    });
  const uses = budgets.filter((budget) => binds(budget, name)).map((budget) => budgetUse(budget, { caller: name }));
  return h("div", { class: "uses" }, charged.length > 0 ? charged : hint("Nothing charged today"), uses);
}

function render(data) {
  const agents = table(
    data.callers,
    {
      Name: ({ name }) => link("agents", name, name),
      Status: agentBadge,
      Roles: ({ roles }) => roles.map(words).join(", "),
      // A budget that several agents share is listed once, below.
      Spending: (caller) =>
        spendingOf(caller, { ...data, budgets: data.budgets.filter(({ callers }) => callers?.length === 1) }),
      Actions: (caller) => row(suspensionButton(caller)),
    },
    ({ name }) => name,
  );
  return [
    h("section", { class: "card" }, agents),
    card(
      "Budgets",
      data.budgets.length > 0
        ? budgetTable(data)
        : empty("No budgets yet. A budget caps what agents spend in a day, a week or a month."),
    ),
  ];
}

function budgetTable({ budgets, payeeNames }) {
  const action = (verb, act, budget) =>
    button(verb, () => act(budget), { "aria-label": `${verb} the budget ${budget.id}` });
  return table(budgets, {
    Spending: (budget) => budgetUse(budget),
    Agents: ({ callers }) => callers?.join(", ") ?? "All",
    Payees: ({ payees }) => own(payees?.map((id) => payeeNames.get(id) ?? id).join(", ")) ?? "All",
    "Over it": (budget) => WHEN_EXCEEDED[budget.when_exceeded],
    ...(may("admin") && {
      Actions: (budget) => row(action("Edit", editBudget, budget), action("Remove", removeBudget, budget)),
    }),
  });
}
