// A run's events in words. One of a type or version not known here is still listed, with its data.
import { money } from "../core/amounts.js";
import { h } from "../core/dom.js";
import { duration, spending, words } from "../core/format.js";
import { brakeName, circuitName, plain, statusName, TOOLS } from "../core/wording.js";
import { toneOf } from "../parts/outcome.js";
import { code, empty, json, link, own, timeline } from "../parts/widgets.js";

const review = (tone, title) => (data) => [tone, `${title} by ${data.by}`, own(data.reason)];

/** Each gives a tone, a title and a text from the event's data and the time since the event before. */
const TELLERS = {
  task: ({ preview }) => ["plain", preview ? "Preview asked for" : "Request received"],
  reading: ({ doubt, amount }) => [
    doubt ? "warn" : "plain",
    "Text read by the rules",
    doubt ? `Doubt: ${words(doubt)}` : amount && `${amount.value} ${amount.currency ?? ""}`,
  ],
  preflight: ({ service, action }) => [
    action === "proceed" ? "good" : "bad",
    `Circuit check: ${action}`,
    circuitName(service),
  ],
  model_call: ({ question, answer }, took) => [
    answer.failure ? "bad" : "plain",
    `Model turn, ${took}`,
    [code(question.model), " ", answer.failure?.detail ?? own(answer.text)],
  ],
  model_usage: ({ spent, estimated }) => ["plain", "Model cost", spending(spent) + (estimated ? " (estimated)" : "")],
  tool_call: (call) => ["plain", ["Tool: ", TOOLS[call.tool] ?? code(call.tool)], code(call.arguments)],
  policy_check: ({ intent, within_limits: ok }) => [
    ok ? "good" : "bad",
    `Policy: ${ok ? "within" : "outside"} limits`,
    money(intent.money),
  ],
  agent_call: ({ question, answer }, took) => [
    answer.verdict === "allow" ? "good" : "warn",
    `Agent ${question.agent}: ${words(answer.verdict)}, ${took}`,
    answer.cause,
  ],
  handoff: ({ from, to }) => ["plain", "Handoff", `From ${from} to ${to}`],
  brake: (brake) => [
    "warn",
    `Brake: ${brakeName(brake.name)}`,
    `${plain(brake.reason)} ${plain(`Observed ${brake.observed}, threshold ${brake.threshold}.`)}`,
  ],
  fallback: (fallback) => ["warn", "Fallback", plain(`${fallback.message} ${fallback.quality_limit}`)],
  decision: ({ ruling }) => [
    ruling.outcome === "pay" ? "good" : "warn",
    `Decision: ${words(ruling.outcome).toLowerCase()}`,
    plain(ruling.message),
  ],
  overruled: (ruling) => ["warn", "Overruled by the ledger", plain(ruling.message)],
  provider_call: ({ call, answer }) => [
    answer.kind === "paid" ? "good" : "warn",
    `Provider ${words(call).toLowerCase()}: ${answer.kind}`,
    answer.code && statusName(answer.code),
  ],
  circuit_opened: ({ name }) => ["bad", "Circuit opened", circuitName(name)],
  circuit_refused: ({ name }) => ["bad", "Refused by the circuit", circuitName(name)],
  state_change: ({ to }) => [toneOf(to), `Payment ${words(to).toLowerCase()}`],
  bank_report: ({ message }) => ["plain", "Report from the bank", message],
  flagged: ({ why }) => ["bad", "Flagged for an operator", `It ${why}.`],
  first_approval: review("plain", "First of two approvals"),
  approved: review("good", "Approved"),
  rejected: review("bad", "Rejected"),
  withdrawn: review("plain", "Withdrawn"),
  cancelled: review("plain", "Cancelled"),
  resolved: review("plain", "Resolved"),
  answered: ({ by, run_id: next }) => ["plain", `Answered by ${by}`, link("runs", next, "View the next turn")],
  dispute: (dispute) => ["warn", `Dispute: ${statusName(dispute.status).toLowerCase()}`, money(dispute)],
  adopted: review("plain", "Adopted"),
  resumed: review("plain", "Resumed"),
};

const isLookUp = ({ type }) => type.endsWith("_lookup") || type === "circuit_snapshot";

export function runTimeline(events, withLookUps) {
  const between = (earlier, later) => duration(new Date(later.at) - new Date(earlier.at));
  const entries = events.map((event, index) => {
    const teller = event.version === 1 && TELLERS[event.type];
    const took = between(events[index - 1] ?? event, event);
    const [tone, title, text] = teller ? teller(event.data, took) : ["plain", words(event.type)];
    const more = h("details", null, h("summary", null, "Data"), json(event.data));
    return { key: index, tone, title, text, more, aside: `+${between(events[0], event)}` };
  });
  const shown = entries.filter(({ key }) => withLookUps || !isLookUp(events[key]));
  return shown.length > 0 ? timeline(shown) : empty("No events are kept for this run.");
}
