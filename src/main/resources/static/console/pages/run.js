import { get } from "../core/api.js";
import { fullTime, spending } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { safeguards, statusBadge } from "../parts/outcome.js";
import { reader } from "../parts/payment-views.js";
import { button, card, code, columns, facts, heading, link, quote, row } from "../parts/widgets.js";
import { pauseButtons } from "./approval-actions.js";
import { runTimeline } from "./run-timeline.js";
import { downloadPacket, replayCard } from "./run-replay.js";

export function runPage(id) {
  let everything = false;

  function toggle() {
    everything = !everything;
    record.refresh();
  }

  const render = (run) =>
    columns(
      summary(run),
      card(
        "Timeline",
        runTimeline(run.events, everything),
        row(button("Include look-ups", toggle, { class: "chip", "aria-pressed": `${everything}` })),
      ),
    );

  const record = live(() => get(`/runs/${id}`), render);
  return [
    heading("Run", code(id), may("operator") && button("Download the packet", () => downloadPacket(id))),
    record,
    may("operator") && replayCard(id),
  ];
}

const summary = (run) =>
  card(
    "Request",
    quote(run.goal),
    facts({
      Outcome: statusBadge(run.outcome),
      Decision: run.message,
      Payment: link("payments", run.payment_id),
      "Read by": reader(run),
      "Model cost": spending(run),
      Caller: `${run.caller}, through ${run.entrance}`,
      "Part of": run.entrance === "workflow" ? link("workflows", run.parent_id) : code(run.parent_id),
      Started: fullTime(run.created_at),
      Trace: code(run.trace_id),
    }),
    safeguards(run, run.message),
    run.outcome === "paused" && row(pauseButtons(run)),
  );
