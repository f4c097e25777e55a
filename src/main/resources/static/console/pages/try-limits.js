import { money } from "../core/amounts.js";
import { get } from "../core/api.js";
import { live } from "../core/live.js";
import { session } from "../core/session.js";
import { binds, budgetUse } from "../parts/budget-views.js";
import { card, empty, table } from "../parts/widgets.js";

export function limitsTable(limits) {
  const limit = (name) => (currency) => limits[currency][name] && money({ amount: limits[currency][name], currency });
  const currencies = Object.keys(limits);
  const cells = {
    "Per payment": limit("per_payment"),
    "Per day": limit("per_day"),
    "Approval above": limit("approval_above"),
    ...(currencies.some(limit("second_approval_above")) && { "Two approvals above": limit("second_approval_above") }),
  };
  return currencies.length > 0 ? table(currencies, cells, (currency) => currency) : empty("No currency is enabled.");
}

export function limitsCard() {
  const caller = session.me.name;
  const budgets = ({ data }) =>
    data.filter((budget) => binds(budget, caller)).map((budget) => budgetUse(budget, { caller }));
  return card(
    "Your limits",
    limitsTable(session.me.limits),
    live(() => get("/budgets"), budgets, { everyMs: 10_000 }),
  );
}
