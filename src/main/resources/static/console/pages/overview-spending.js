// A month's money, by day and by agent. It counts on the day when it moved, so a month that has ended keeps its totals.
import { money, sum } from "../core/amounts.js";
import { get, withQuery } from "../core/api.js";
import { addDays, dayName, monthStart, today, zone } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { session } from "../core/session.js";
import { FIGURES } from "../core/wording.js";
import { choice } from "../parts/forms.js";
import { exportButtons } from "../parts/listing.js";
import { empty, hint, row, table } from "../parts/widgets.js";

const MONTHS_OFFERED = 24;
/** Agents after these share one colour. */
const COLOURS = 5;

export function spendingCard(query) {
  const recent = Array.from({ length: MONTHS_OFFERED }, (unused, back) => monthStart(today(), -back).slice(0, 7));
  const months = [...recent, ...(query.get("month")?.match(/^\d{4}-(?:0[1-9]|1[0-2])$/) ?? [])];
  const names = Object.fromEntries(months.map((month) => [month, dayName(month, { month: "long", year: "numeric" })]));
  const picker = choice("Month", "month", names, query.get("month"));
  const chosen = () => picker.lastChild.value;

  async function load() {
    const month = { from: `${chosen()}-01`, to: addDays(monthStart(chosen(), 1), -1) };
    return { month, rows: (await get("/reports/totals", { by: "day,caller", ...filterOf(month) })).data };
  }

  const spending = live(load, render, { everyMs: 30_000 });
  picker.onchange = () => {
    history.replaceState(null, "", withQuery("#/overview", { month: chosen() }));
    spending.restart();
  };
  return h(
    "section",
    { class: "card stack" },
    h("div", { class: "heading" }, h("h2", null, "Money by agent"), picker),
    spending,
  );
}

const filterOf = ({ from, to }) => ({ moved_from: from, moved_to: addDays(to, 1) });

function render({ month, rows }) {
  if (rows.length === 0) {
    return empty("No money moved in this month.");
  }
  const isUsual = ([currency]) => currency === session.me.default_currency;
  const currencies = Object.entries(Object.groupBy(rows, ({ currency }) => currency)).sort(
    (one, other) => isUsual(other) - isUsual(one),
  );
  const name = `payments-${month.from.slice(0, 7)}.csv`;
  return [
    currencies.map(([currency, some]) => inOneCurrency(currency, some, month)),
    hint(
      `Money counts on the day when it moved, in ${zone()}. `,
      "What is left of the gross after refunds and disputes was either received by you, or paid out to payees.",
    ),
    row(exportButtons("/reports/payments.csv", () => filterOf(month), name, "Export the month as CSV")),
  ];
}

function inOneCurrency(currency, rows, month) {
  const total = (id, some) => ({
    id,
    count: some.reduce((before, one) => before + one.count, 0),
    ...Object.fromEntries(Object.keys(FIGURES).map((name) => [name, sum(some.map((one) => one[name]))])),
  });
  const agents = [...Map.groupBy(rows, ({ caller }) => caller)]
    .map(([caller, some]) => total(caller, some))
    .sort((one, other) => other.charged - one.charged);
  const place = (caller) => agents.findIndex(({ id }) => id === caller);
  const colour = (caller) => `series-${Math.min(COLOURS, place(caller))}`;
  const linked = (line, figure, text) =>
    h("a", { href: withQuery("#/payments", { ...month, currency, caller: line.id, counts_in: figure }) }, text);
  const amount = (figure) => (line) => linked(line, figure, money({ amount: line[figure], currency }));
  const cells = {
    Agent: ({ id }) => (id ? [h("span", { class: `swatch ${colour(id)}` }), id] : h("strong", null, "All agents")),
    Payments: (line) => linked(line, "charged", `${line.count}`),
    ...Object.fromEntries(Object.entries(FIGURES).map(([figure, label]) => [label, amount(figure)])),
  };
  const charges = rows
    .filter(({ charged }) => charged > 0)
    .sort((one, other) => place(one.caller) - place(other.caller));
  return h(
    "div",
    { class: "stack totals", "data-key": currency },
    charges.length > 0 && chart(charges, month, colour),
    table(agents.length > 1 ? [...agents, total("", rows)] : agents, cells),
  );
}

/** One stacked bar for each day. The table under it has the same totals in words. */
function chart(rows, { from, to }, colour) {
  const days = Number(to.slice(8));
  const byDay = Object.values(Object.groupBy(rows, (one) => one.day));
  const highest = byDay.map((some) => sum(some.map(({ charged }) => charged))).sort((one, other) => other - one)[0];
  const bars = byDay.flatMap((some) => {
    let y = 100;
    return some.map(({ day, caller, charged, currency }) => {
      const height = (100 * charged) / Number(highest);
      y -= height;
      const title = h("title", null, `${dayName(day)}, ${caller}: ${money({ amount: charged, currency })}`);
      return h("rect", { class: colour(caller), x: day.slice(8) - 0.9, y, width: 0.8, height }, title);
    });
  });
  const label = `Gross on each day in ${rows[0].currency}`;
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", null, `${label}. The top line is ${money({ amount: highest, currency: rows[0].currency })}.`),
    h("svg", { viewBox: `0 0 ${days} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label }, bars),
    h(
      "div",
      null,
      [from, addDays(from, Math.floor(days / 2)), to].map((day) => h("span", null, dayName(day))),
    ),
  );
}
