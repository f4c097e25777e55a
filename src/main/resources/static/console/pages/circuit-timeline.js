// Resilience4j's events, newest first, with a stretch of like outcomes folded into one entry.
import { get } from "../core/api.js";
import { clockTime } from "../core/calendar.js";
import { duration, words } from "../core/format.js";
import { live } from "../core/live.js";
import { circuitName } from "../core/wording.js";
import { empty, hint, timeline } from "../parts/widgets.js";

const MOST_SHOWN = 25;

const CALLS = {
  SUCCESS: ["good", "Call answered"],
  ERROR: ["bad", "Call failed"],
  NOT_PERMITTED: ["plain", "Call refused"],
  IGNORED_ERROR: ["plain", "Late result ignored"],
};

const ARRIVALS = {
  CLOSED: ["good", "Circuit closed"],
  OPEN: ["bad", "Circuit opened"],
  HALF_OPEN: ["warn", "Circuit half-open"],
  FORCED_OPEN: ["bad", "Circuit forced open"],
};

export const circuitTimeline = () => live(() => get("/actuator/circuitbreakerevents"), render, { everyMs: 2000 });

function render({ circuitBreakerEvents }) {
  const stretches = [];
  for (const entry of circuitBreakerEvents.flatMap(describe)) {
    const last = stretches.at(-1);
    if (last?.title === entry.title && last.subject === entry.subject) {
      Object.assign(last, entry, { times: last.times + 1 });
    } else {
      stretches.push({ ...entry, times: 1 });
    }
  }
  const entries = stretches
    .slice(-MOST_SHOWN)
    .reverse()
    .map(({ tone, title, times, subject, took, aside }) => ({
      tone,
      title: times > 1 ? `${title} × ${times}` : title,
      text: times > 1 || took == null ? subject : `${subject}, ${duration(took)}`,
      aside,
    }));
  return [
    entries.length > 0 ? timeline(entries) : empty("No calls yet."),
    hint("The latest events of the replica that answered, since it started."),
  ];
}

function describe(event) {
  const look = event.stateTransition ? ARRIVALS[event.stateTransition.split(" ").at(-1)] : CALLS[event.type];
  if (!look) {
    return [];
  }
  const cause = event.errorMessage?.split(": ").at(-1);
  return {
    tone: look[0],
    title: look[1],
    subject: [circuitName(event.circuitBreakerName), cause && words(cause).toLowerCase()].filter(Boolean).join(", "),
    took: event.durationInMs,
    // The time ends in a zone's name in brackets, which Date cannot read.
    aside: clockTime(event.creationTime.replace(/\[.*/, "")),
  };
}
