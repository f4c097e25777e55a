// Values as people read them.

/** "awaiting_approval" and "HALF_OPEN" become "Awaiting approval" and "Half open". */
export function words(code) {
  const text = code.toLowerCase().replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export function spending({ tokens, cost_usd: cost }) {
  const dollars = Number(cost) > 0 && Number(cost) < 0.01 ? "under $0.01" : `$${Number(cost).toFixed(2)}`;
  return `${count(tokens, "token")}, ${dollars}`;
}

export const ageMs = (time) => Date.now() - new Date(time);

export function duration(ms) {
  const units = [
    [86_400_000, "d"],
    [3_600_000, "h"],
    [60_000, "min"],
    [1000, "s"],
  ];
  const [size, unit] = units.find(([size]) => ms >= size) ?? [1, "ms"];
  return `${unit === "s" ? (ms / size).toFixed(1) : Math.max(0, Math.floor(ms / size))} ${unit}`;
}

export const ago = (time) => (ageMs(time) < 60_000 ? "just now" : `${duration(ageMs(time))} ago`);

export const ahead = (time) => (ageMs(time) > -60_000 ? "within a minute" : `in ${duration(-ageMs(time))}`);

const UNITS = { D: "day", H: "hour", M: "minute", S: "second" };

/** "P30D" becomes "30 days". */
export const lengthOf = (iso) =>
  [...iso.matchAll(/([\d.]+)([DHMS])/g)].map(([, number, unit]) => count(Number(number), UNITS[unit])).join(" ");
