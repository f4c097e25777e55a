// Decides several held payments at once. Each is still decided by itself, with the state in which it was shown.
import { byCurrency, money, totalsOf } from "../core/amounts.js";
import { find, messageOf, send } from "../core/api.js";
import { count } from "../core/format.js";
import { plain } from "../core/wording.js";
import { approvalVerb, obstacleTo, sendApproval } from "../parts/approval-actions.js";
import { hasLostItsPayee, loadWarnings, purpose, warnings } from "../parts/approval-review.js";
import { alertTo, finish, formDialog } from "../parts/dialogs.js";
import { field } from "../parts/forms.js";
import { button, hint, link, notice, table } from "../parts/widgets.js";

export function severalButtons(chosen) {
  const approvable = chosen.filter((payment) => !obstacleTo(payment) && !hasLostItsPayee(payment, payment.found));
  const show = () =>
    approve(approvable, chosen.length - approvable.length).catch(alertTo("The approvals could not be shown"));
  return [
    approvable.length > 0 && button(`Approve ${approvable.length} picked`, show, { class: "primary" }),
    chosen.length > 0 && button(`Reject ${chosen.length} picked`, () => reject(chosen)),
  ];
}

const inWords = (payments) =>
  Object.entries(Object.groupBy(payments, ({ kind }) => kind))
    .map(
      ([kind, some]) =>
        `${count(some.length, kind === "refund" ? "refund" : "payment")} of ${totalsOf(byCurrency(some))}`,
    )
    .join(", and ");

async function approve(payments, leftOut) {
  const read = new Map();
  const readOnce = (path) => read.get(path) ?? read.set(path, find(path)).get(path);
  const found = new Map();
  for (const payment of payments) {
    found.set(payment, await loadWarnings(payment, readOnce));
  }
  const about = (payment) => [
    purpose(payment),
    hint(plain(payment.hold.reason)),
    warnings(payment, found.get(payment)),
  ];
  const content = [
    leftOut > 0 && notice("warn", `Left out, because you cannot approve them: ${leftOut}.`),
    table(payments, { Amount: money, For: about, "What this does": approvalVerb }),
  ];
  decideEach(
    payments,
    { title: `Approve ${inWords(payments)}?`, content, verb: `Approve all ${payments.length}` },
    sendApproval,
  );
}

const reject = (payments) =>
  decideEach(
    payments,
    {
      title: `Reject ${inWords(payments)}?`,
      content: table(payments, { Amount: money, For: purpose }),
      verb: `Reject all ${payments.length}`,
      danger: true,
    },
    rejectIfHeld,
  );

/** Someone else may have approved it for a later time, and a rejection would still cancel that. */
async function rejectIfHeld({ id }, reason) {
  const now = await send("GET", `/payments/${id}`);
  if (now.ok && now.body.status === "awaiting_approval") {
    return send("POST", `/payments/${id}/reject`, { reason });
  }
  return { ok: false, body: { detail: `It was not rejected. ${messageOf(now)}` } };
}

/** A reply that was lost says nothing about the money. */
const isUnknown = ({ ok, body }) => !ok && body.charged === "unknown";

function summary(replies) {
  const tally = (tone, matches, text) =>
    replies.some(matches) && notice(tone, `${replies.filter(matches).length} of ${replies.length} ${text}`);
  const waits = ({ ok, body }) => ok && body.status === "awaiting_approval";
  return [
    tally("warn", isUnknown, "got no clear reply, and may have gone through. Open each, and do not order it again."),
    tally("bad", (reply) => !reply.ok && !isUnknown(reply), "did not end as you asked. Each row says why."),
    tally("wait", waits, "got a first approval. A second person must approve too."),
    tally("good", (reply) => reply.ok && !waits(reply), "went through."),
  ];
}

/** Closing the dialog stops before the next payment. */
function decideEach(payments, looks, decide) {
  const content = [looks.content, field("Reason (optional)", "reason", { autofocus: true })];
  formDialog({ ...looks, content }, async ({ reason }, { dialog, result }) => {
    const decided = [];
    for (const payment of payments) {
      if (!dialog.open) {
        throw new Error(`It was stopped after ${decided.length} of ${payments.length}. The others still wait.`);
      }
      result.replaceChildren(notice("wait", `Deciding ${decided.length + 1} of ${payments.length}…`));
      decided.push({ ...payment, reply: await decide(payment, reason) });
    }
    const failed = decided.filter(({ reply }) => !reply.ok);
    const cells = {
      Amount: (payment) => link("payments", payment.id, money(payment)),
      Result: ({ reply }) =>
        reply.ok ? messageOf(reply) : notice(isUnknown(reply) ? "warn" : "bad", messageOf(reply)),
    };
    finish(
      dialog,
      summary(decided.map(({ reply }) => reply)),
      table([...failed, ...decided.filter(({ reply }) => reply.ok)], cells),
    );
  });
}
