// Every day and time is the company's, wherever the reader is. A day is a string such as "2026-03-01".
import { session } from "./session.js";

const DAY_MS = 86_400_000;

export const zone = () => session.me?.time_zone;

export const clockTime = (time) => new Date(time).toLocaleTimeString([], { hourCycle: "h23", timeZone: zone() });

export const fullTime = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short", timeZone: zone() });

export const dayName = (day, parts = { day: "numeric", month: "short" }) =>
  new Date(day).toLocaleDateString([], { ...parts, timeZone: "UTC" });

/** Such as "2026-03-01T09:00:00". Swedish writes dates as ISO 8601 does. */
const wallClock = (time) => new Date(time).toLocaleString("sv-SE", { timeZone: zone() }).replace(" ", "T");

export const dayOf = (time) => wallClock(time).slice(0, 10);

export const today = () => dayOf(Date.now());

export const addDays = (day, days) => new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** The first day of the month that comes `later` months after this day's. */
export const monthStart = (day, later = 0) =>
  new Date(Date.UTC(Number(day.slice(0, 4)), Number(day.slice(5, 7)) - 1 + later)).toISOString().slice(0, 10);

/** The instant at which the company's clocks show a time such as "2026-03-01T09:00". */
export function instantOf(shown) {
  const asUtc = Date.parse(`${shown}Z`);
  const offsetAt = (time) => Date.parse(`${wallClock(time)}Z`) - time;
  return new Date(asUtc - offsetAt(asUtc - offsetAt(asUtc))).toISOString();
}

/** The API's `from` and `to` for two picked days, both included. */
export function period({ from, to }) {
  if (from > to) {
    throw new Error("The first day must not be after the last.");
  }
  return { from, to: to && addDays(to, 1) };
}
