// A month's spending, by day and by agent. Days are UTC days, as in the reports.
import { download, get, withQuery } from "../core/api.js";
import { money, sum } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { live } from "../core/live.js";
import { session } from "../core/session.js";
import { alertTo } from "../parts/dialogs.js";
import { choice } from "../parts/forms.js";
import { button, empty, hint, row, table } from "../parts/widgets.js";

const MONTHS_OFFERED = 24;
/** Agents after these share one colour. */
const COLOURS = 5;
const AMOUNTS = ["charged", "refunded", "disputed", "net"];

export function spendingCard(query) {
  const months = Array.from({ length: MONTHS_OFFERED }, (unused, back) => monthStart(new Date(), -back));
  const names = Object.fromEntries(
    months.map((start) => [day(start).slice(0, 7), dayName(start, { month: "long", year: "numeric" })]),
  );
  const picker = choice("Month", "month", names, query.get("month"));
  const chosen = () => picker.lastChild.value;

  async function load() {
    const start = new Date(`${chosen()}-01T00:00Z`);
    const period = { from: day(start), to: day(monthStart(start, 1)) };
    return { start, period, rows: (await get("/reports/totals", { by: "day,caller", ...period })).data };
  }

  const spending = live(load, render, { everyMs: 30_000 });
  picker.onchange = () => {
    history.replaceState(null, "", withQuery("#/overview", { month: chosen() }));
    spending.refresh();
  };
  return h(
    "section",
    { class: "card stack" },
    h("div", { class: "heading" }, h("h2", null, "Spending by agent"), picker),
    spending,
  );
}

const monthStart = (time, later) => new Date(Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + later));

const day = (time) => time.toISOString().slice(0, 10);

const dayName = (time, parts = { day: "numeric", month: "short" }) =>
  new Date(time).toLocaleDateString([], { ...parts, timeZone: "UTC" });

function render({ start, period, rows }) {
  if (rows.length === 0) {
    return empty("Nothing was charged or refunded in this month.");
  }
  const isUsual = ([currency]) => currency === session.me.default_currency;
  const currencies = Object.entries(Object.groupBy(rows, ({ currency }) => currency)).sort(
    (one, other) => isUsual(other) - isUsual(one),
  );
  const exportMonth = () =>
    download("/reports/payments.csv", period, `payments-${period.from.slice(0, 7)}.csv`).catch(
      alertTo("The export failed"),
    );
  return [
    currencies.map(([currency, some]) => inOneCurrency(currency, some, start)),
    row(
      button("Export the month as CSV", exportMonth),
      hint("Days are in UTC. Only payments that succeeded are added up."),
    ),
  ];
}

function inOneCurrency(currency, rows, start) {
  const total = (id, some) => ({
    id,
    count: some.reduce((before, one) => before + one.count, 0),
    ...Object.fromEntries(AMOUNTS.map((name) => [name, sum(some.map((one) => one[name]))])),
  });
  const agents = [...Map.groupBy(rows, ({ caller }) => caller)]
    .map(([caller, some]) => total(caller, some))
    .sort((one, other) => other.charged - one.charged);
  const colour = (caller) =>
    `series-${Math.min(
      COLOURS,
      agents.findIndex(({ id }) => id === caller),
    )}`;
  const amount = (name) => (line) => money({ amount: line[name], currency });
  const cells = {
    Agent: ({ id }) => (id ? [h("span", { class: `swatch ${colour(id)}` }), id] : h("strong", null, "All agents")),
    Payments: ({ count }) => `${count}`,
    Charged: amount("charged"),
    Refunded: amount("refunded"),
    Disputed: amount("disputed"),
    Net: amount("net"),
  };
  return h(
    "div",
    { class: "stack totals", "data-key": currency },
    chart(
      rows.toSorted((one, other) => colour(one.caller).localeCompare(colour(other.caller))),
      start,
      colour,
    ),
    table(agents.length > 1 ? [...agents, total("", rows)] : agents, cells),
  );
}

/** One stacked bar for each day. The table under it has the same totals in words. */
function chart(rows, start, colour) {
  const last = monthStart(start, 1) - 1;
  const days = new Date(last).getUTCDate();
  const byDay = Object.values(Object.groupBy(rows, (one) => one.day));
  const highest = byDay.map((some) => sum(some.map(({ charged }) => charged))).sort((one, other) => other - one)[0];
  const bars = byDay.flatMap((some) => {
    let y = 100;
    return some.map(({ day: date, caller, charged, currency }) => {
      const height = (100 * charged) / (Number(highest) || 1);
      y -= height;
      const title = h("title", null, `${dayName(date)}, ${caller}: ${money({ amount: charged, currency })}`);
      return h("rect", { class: colour(caller), x: date.slice(8) - 0.9, y, width: 0.8, height }, title);
    });
  });
  const label = `Charged each day in ${rows[0].currency}`;
  return h(
    "figure",
    { class: "chart" },
    h("figcaption", null, `${label}. The top line is ${money({ amount: highest, currency: rows[0].currency })}.`),
    h("svg", { viewBox: `0 0 ${days} 100`, preserveAspectRatio: "none", role: "img", "aria-label": label }, bars),
    h(
      "div",
      null,
      [start, (+start + last) / 2, last].map((time) => h("span", null, dayName(time))),
    ),
  );
}
