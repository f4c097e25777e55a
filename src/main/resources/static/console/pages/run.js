import { download, get } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { count, spending } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { plain } from "../core/wording.js";
import { pauseButtons } from "../parts/approval-actions.js";
import { alertTo } from "../parts/dialogs.js";
import { safeguards, statusBadge } from "../parts/outcome.js";
import { inShort, reader } from "../parts/payment-views.js";
import { button, card, chip, code, columns, facts, heading, link, quote, row } from "../parts/widgets.js";
import { replayCard } from "./run-replay.js";
import { runTimeline } from "./run-timeline.js";
import { goalOf } from "./runs.js";

const ENTRANCES = {
  rest: "the API",
  mcp: "MCP",
  preview: "a preview",
  workflow: "a workflow",
  batch: "a payment run",
  import: "the provider's books",
};
const ENDINGS = { cancelled: "It was withdrawn while it was paused.", expired: "Nobody resumed it in time." };

export function runPage(id) {
  let everything = false;
  const replay = h("div", { hidden: true }, may("operator") && replayCard(id));

  function toggle() {
    everything = !everything;
    record.refresh();
  }

  async function load() {
    const run = await get(`/runs/${id}`);
    replay.hidden = !isReplayable(run);
    return [run, run.payment_id && (await get(`/payments/${run.payment_id}`))];
  }

  const downloadPacket = () => download(`/runs/${id}/packet`, {}, `${id}.json`).catch(alertTo("The download failed"));
  const render = ([run, payment]) => [
    heading("Run", code(id), may("operator") && isReplayable(run) && button("Download the packet", downloadPacket)),
    columns(
      summary(run, payment),
      card("Timeline", runTimeline(run.events, everything), row(chip("Include look-ups", toggle, everything))),
    ),
  ];

  const record = live(load, render);
  return [record, replay];
}

const isReplayable = (run) => run.events.some(({ type }) => type === "task");

function summary(run, payment) {
  const ending = payment?.message ?? ENDINGS[run.outcome] ?? run.message;
  return card(
    "Request",
    quote(goalOf(run)),
    facts({
      Outcome: statusBadge(run.outcome),
      Why: ending && plain(ending),
      Counted:
        run.requests &&
        `${count(run.requests, "request")} ended this way. The agent had sent too many for each to be stored.`,
      "First decision": run.message && !ending.includes(run.message) && plain(run.message),
      Payment: payment && link("payments", payment.id, inShort(payment)),
      "Read by": reader(run),
      "Model cost": run.tokens > 0 && spending(run),
      Agent: `${run.caller}, through ${ENTRANCES[run.entrance] ?? run.entrance}`,
      "Part of":
        run.entrance === "batch"
          ? link("batches", run.parent_id, "A payment run")
          : link("workflows", run.parent_id, "A workflow"),
      Started: fullTime(run.created_at),
      Trace: code(run.trace_id),
    }),
    safeguards(run, run.message),
    run.outcome === "paused" && row(pauseButtons(run)),
  );
}
