// Values as people read them. Amounts stay strings throughout, so nothing is rounded.

export function money({ amount, currency }) {
  return `${amount.replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","))} ${currency}`;
}

/** "awaiting_approval" and "HALF_OPEN" become "Awaiting approval" and "Half open". */
export function words(code) {
  const text = code.toLowerCase().replaceAll("_", " ");
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

export const spending = ({ tokens, cost_usd }) => `${count(tokens, "token")}, $${cost_usd}`;

export const clockTime = (time) => new Date(time).toLocaleTimeString([], { hourCycle: "h23" });

export const fullTime = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "long" });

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
