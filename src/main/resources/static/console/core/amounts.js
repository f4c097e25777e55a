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

/** An amount as people type it, such as "$1,250.50" or "12,50 €". Anything else throws an error that is fit to show. */
export function typedAmount(text) {
  if (text === undefined) {
    return undefined;
  }
  const bare = text.normalize("NFKC").replace(/^(\p{Sc}|[a-z]{3})?\s*|\s*(\p{Sc}|[a-z]{3})?$/giu, "");
  if (/^\d+(\.\d+)?$|^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(bare)) {
    return bare.replaceAll(",", "");
  }
  if (/^(\d+|[1-9]\d{0,2}([. ]\d{3})+),\d{1,2}$|^[1-9]\d{0,2}( \d{3})+$/.test(bare)) {
    return bare.replace(/[. ]/g, "").replace(",", ".");
  }
  throw new Error(`“${text}” is not an amount. Write it like 1250.50.`);
}
