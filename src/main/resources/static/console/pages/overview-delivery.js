// Work that the service is keeping back: after a restore, or because a receiver does not take its events.
import { demand, get } from "../core/api.js";
import { ageMs, ago, count } from "../core/format.js";
import { live } from "../core/live.js";
import { may } from "../core/session.js";
import { alertTo, confirmChange, toast } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { button, hint, notice } from "../parts/widgets.js";

const LATE_MS = 60_000;
const RECEIVERS = { webhook: "Your webhook", slack: "Slack" };

export const backlogNotices = () =>
  live(
    () => Promise.all([get("/restore"), may("operator") ? get("/outbox") : { data: [] }]),
    ([restore, outbox]) => [restore.held && restoreNotice(restore), outbox.data.map(outboxNotice)],
    { everyMs: 5000 },
  );

const restoreNotice = ({ held_since: since, report, waiting_for_provider: waiting }) =>
  notice(
    "bad",
    [
      `The database was restored ${ago(since)}. Nothing moves, and clients are kept out.`,
      waiting && " The payments that the backup lacks are not imported yet.",
      report && ` The import found ${count(report.imported, "payment")} that the backup lacked.`,
      report?.unresolved > 0 && ` A person must look at ${report.unresolved}, which GET /restore lists.`,
    ],
    may("operator") && button("Release them", release),
  );

const release = () =>
  confirmChange({
    title: "Release what was waiting?",
    content: [
      hint("First repeat every rejection, cancellation, suspension and revocation that came after the backup."),
      field("Reason", "reason", { required: true }),
    ],
    verb: "Release",
    danger: true,
    act: async (values) => {
      await demand("POST", `/restore/release?${new URLSearchParams(values)}`);
      return "The waiting work goes on.";
    },
  });

function outboxNotice({ channel, waiting, abandoned, oldest_at: oldest, gone }) {
  const late = oldest && ageMs(oldest) > LATE_MS;
  const resend = () =>
    demand("POST", "/outbox/resend").then(
      () => toast("The events are being sent again."),
      alertTo("The events were not sent again"),
    );
  const text = [
    `${RECEIVERS[channel]} has not taken ${count(waiting + abandoned, "event")}.`,
    gone && " It answered 410 Gone, so nothing more is sent until you send them again.",
    late && !gone && ` The oldest that is still tried happened ${ago(oldest)}.`,
    abandoned > 0 && ` The tries have run out for ${abandoned}.`,
  ];
  return (late || gone || abandoned > 0) && notice("warn", text, button("Send them again", resend));
}
