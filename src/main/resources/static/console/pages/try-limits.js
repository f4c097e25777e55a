import { money } from "../core/format.js";
import { session } from "../core/session.js";
import { card, table } from "../parts/widgets.js";

export function limitsCard() {
  const { limits } = session.me;
  const limit = (name) => (currency) => money({ amount: limits[currency][name], currency });
  const cells = {
    "Per payment": limit("per_payment"),
    "Per day": limit("per_day"),
    "Approval above": limit("approval_above"),
  };
  return card(
    "Your limits",
    table(Object.keys(limits), cells, (currency) => currency),
  );
}
