// Amounts stay decimal strings throughout, so nothing is rounded.

export function money({ amount, currency }) {
  return `${amount.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","))} ${currency}`;
}

/** One of a payment's other amounts, such as "refunded". */
export const moneyOf = (payment, name) => money({ amount: payment[name], currency: payment.currency });

export const isZero = (amount) => !/[1-9]/.test(amount ?? "");

export function sum(amounts) {
  const scale = Math.max(0, ...amounts.map((amount) => (amount.split(".")[1] ?? "").length));
  const minorUnits = (amount) => {
    const [whole, fraction = ""] = amount.split(".");
    return BigInt(whole + fraction.padEnd(scale, "0"));
  };
  const total = amounts.reduce((before, amount) => before + minorUnits(amount), 0n);
  const digits = (total < 0n ? -total : total).toString().padStart(scale + 1, "0");
  return (total < 0n ? "-" : "") + (scale ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits);
}

export const less = (amount, other) => sum([amount, `-${other}`]);

const SIGNS = { "€": "EUR", "£": "GBP" };

const formatOf = (currency) =>
  new Intl.NumberFormat("en", { style: "currency", currency, currencyDisplay: "narrowSymbol" });

const signOf = (currency) =>
  formatOf(currency)
    .formatToParts(0)
    .find(({ type }) => type === "currency")
    .value.normalize("NFKC");

/** Splits what was typed into its number and the sign or code beside it. */
function split(text) {
  const [, before, number, after] = text
    .normalize("NFKC")
    .match(/^(\p{Sc}|[a-z]{3})?\s*(.*?)\s*(\p{Sc}|[a-z]{3})?$/isu);
  return { number, marks: [before, after].filter(Boolean).map((mark) => mark.toUpperCase()) };
}

/**
 * An amount as people type it, such as "$1,250.50" or "12,50 €". A sign or a code must be that of `currency`. Whatever
 * is unclear throws an error that is fit to show.
 */
export function typedAmount(text, currency) {
  if (text === undefined) {
    return undefined;
  }
  const { number, marks } = split(text);
  const plain = plainNumber(number);
  if (!plain || marks.some((mark) => !currency || (/\w/.test(mark) && !isCurrency(mark)))) {
    throw new Error(`“${text}” is not an amount. Write it like 1250.50.`);
  }
  if (marks.some((mark) => mark !== currency && mark !== signOf(currency))) {
    throw new Error(`“${text}” is not in ${currency}. Write the amount in ${currency}.`);
  }
  // A point before three digits groups thousands in much of Europe. In a currency with three decimals, a comma is the unclear one.
  const thousandths = currency && formatOf(currency).resolvedOptions().maximumFractionDigits === 3;
  if ((thousandths ? /^[1-9]\d{0,2},\d{3}$/ : /^[1-9]\d{0,2}\.\d{3}$/).test(number)) {
    throw new Error(
      `“${text}” can be read in two ways. Write thousands with no separator, like ${number.replace(/\D/, "")}.`,
    );
  }
  return plain;
}

/** For a field with no currency of its own. The result has one only if the text names it. */
export function typedMoney(text, usual) {
  const { marks } = split(text);
  const named = marks.find(isCurrency) ?? (marks[0] && (marks[0] === signOf(usual) ? usual : SIGNS[marks[0]]));
  if (!named && /\p{Sc}/u.test(marks[0])) {
    throw new Error(`Several currencies use “${marks[0]}”. Write the currency's code, like 12.50 USD.`);
  }
  return { amount: typedAmount(text, named ?? usual), currency: named };
}

const isCurrency = (code) => Intl.supportedValuesOf("currency").includes(code);

function plainNumber(number) {
  if (/^\d+(\.\d+)?$|^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(number)) {
    return number.replaceAll(",", "");
  }
  if (/^(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d{1,2}$|^[1-9]\d{0,2}( \d{3})+$/.test(number)) {
    return number.replace(/[. ]/g, "").replace(",", ".");
  }
  return null;
}

/** One total for each currency. */
export const byCurrency = (items) =>
  Object.entries(Object.groupBy(items, ({ currency }) => currency))
    .map(([currency, some]) => ({ currency, amount: sum(some.map(({ amount }) => amount)) }))
    .sort((one, other) => one.currency.localeCompare(other.currency));

export const totalsOf = (totals) => totals.map(money).join(" and ") || "nothing";
