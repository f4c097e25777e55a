// How much of a budget is used, as one agent or one payment sees it.
import { money } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { count, lengthOf } from "../core/format.js";
import { hint, meter } from "./widgets.js";

const NEARLY_SPENT = 0.8;
const MOST_LISTED = 100;

export const WINDOWS = {
  day: "each day",
  week: "each week",
  month: "each month",
  total: "in all",
  PT1H: "in any hour",
  PT24H: "in any 24 hours",
  P7D: "in any 7 days",
  P30D: "in any 30 days",
};

export const windowName = (window) => WINDOWS[window] ?? `in any ${lengthOf(window)}`;

export const binds = (budget, caller) => !budget.callers || budget.callers.includes(caller);

export const covers = (budget, { caller, kind, currency, payee }) =>
  binds(budget, caller) &&
  budget.kind === kind &&
  (!budget.currency || budget.currency === currency) &&
  (!budget.payees || budget.payees.includes(payee));

/** `holders` names the caller and perhaps the payee and the customer whose own allowance is wanted. Otherwise the fullest is shown. */
export function budgetUse(budget, holders = {}) {
  const { currency, max_amount: maxAmount, max_count: maxCount, each } = budget;
  const holder = holders[each] ?? undefined;
  const listed = budget.allowances?.find((allowance) => allowance.holder === holder);
  // The service lists only the fullest allowances, so one that a full list lacks may still be in use.
  const own = each in holders && (listed || (budget.allowances?.length ?? 0) < MOST_LISTED);
  const unused = { spent: "0", count: 0, remaining: maxAmount, remaining_count: maxCount };
  const use = own ? (listed ?? unused) : budget;
  const share = Math.max(maxAmount ? used(use.spent, maxAmount) : 0, maxCount != null ? used(use.count, maxCount) : 0);
  const left = [
    maxAmount && `${money({ amount: use.remaining, currency })} of ${money({ amount: maxAmount, currency })}`,
    maxCount != null && `${use.remaining_count} of ${count(maxCount, budget.kind === "refund" ? "refund" : "payment")}`,
  ];
  const whose = each
    ? !own &&
      `, for the ${each === "caller" ? "agent" : each} that has used most${budget.holder ? `, ${budget.holder}` : ""}`
    : budget.callers?.length !== 1 && ", shared";
  return h(
    "div",
    { class: "use", "data-key": budget.id },
    h("span", null, h("strong", null, budget.id), `: ${left.filter(Boolean).join(" and ")} left`),
    meter(share, 1, share >= 1 ? "bad" : share >= NEARLY_SPENT ? "warn" : "good"),
    hint(
      `${budget.kind === "refund" ? "Refunds" : "Payments"} ${!maxAmount && currency ? `in ${currency} only, ` : ""}${windowName(budget.window)}`,
      whose,
    ),
  );
}

const used = (spent, most) => (Number(most) === 0 ? 1 : Number(spent) / Number(most));
