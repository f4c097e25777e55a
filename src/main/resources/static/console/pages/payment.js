import { isZero, less, money, moneyOf } from "../core/amounts.js";
import { get, getAll } from "../core/api.js";
import { fullTime } from "../core/calendar.js";
import { h } from "../core/dom.js";
import { words } from "../core/format.js";
import { live } from "../core/live.js";
import { plain, statusName } from "../core/wording.js";
import { evidence, loadEvidence } from "../parts/evidence.js";
import { banner, statusBadge } from "../parts/outcome.js";
import {
  alarms,
  bankFacts,
  customerOf,
  nextMove,
  paymentTable,
  reader,
  recipient,
  statusOf,
} from "../parts/payment-views.js";
import { confirmationList } from "../parts/preview.js";
import { badge, card, code, columns, facts, heading, link, notice, own, row } from "../parts/widgets.js";
import { paymentActions } from "./payment-actions.js";

const FLAGS = {
  no_answer: "The provider could not say what came of it.",
  too_slow: "The provider has been working on it for too long.",
  changed: "The provider changed it after it had settled.",
  payee_changed:
    "Its payee was removed or got another account, so it was not sent. Order it again if it is still owed.",
  conflict: "It shares its key or its reference with another payment, since an import.",
  payee_owed: "It failed after its money was taken back from the payee, who is now owed it.",
  not_booked: "It was exported days ago, and no statement has shown its debit. Was the file uploaded, and signed?",
  unclear_report: "A bank report may be about it, but does not match exactly. Its run shows what was reported.",
  name_mismatch: "The payee's bank did not confirm that the holder's name belongs to the IBAN.",
  returned: "The payee's bank sent the money back. Check the account before you pay the invoice again.",
  debited_twice: "The statement shows its debit more than once.",
  may_be_at_bank: "It may already be at the bank, in a file that was withdrawn or that a restore has lost.",
};

const DISPUTES = {
  needs_response: "The payer has disputed it. Answer the dispute at the provider.",
  warning_needs_response: "The payer's bank has opened an inquiry. Answer it at the provider.",
  under_review: "Its dispute has been answered, and the payer's bank is deciding.",
  warning_under_review: "Its inquiry has been answered, and the payer's bank is deciding.",
  lost: "Its dispute was lost. Clear the flag once that is in your books.",
};

const whyFlagged = ({ flag_reason: reason, dispute }) =>
  reason === "disputed"
    ? (DISPUTES[dispute.status] ?? "Its dispute has ended, so the flag can be cleared.")
    : FLAGS[reason];

export function paymentPage(id) {
  let kept;

  async function load() {
    const [payment, refunds] = await Promise.all([get(`/payments/${id}`), getAll("/payments", { refund_of: id })]);
    kept = kept === undefined ? await loadEvidence(payment) : kept;
    return [payment, refunds, kept];
  }

  // A refund that the service has stored is in the page's own table.
  const unstored = confirmationList(({ choice, payment }) => choice.order.payment_id === id && !payment);
  return [unstored, live(load, render)];
}

const render = ([payment, refunds, kept]) => [
  heading(
    `${payment.kind === "refund" ? "Refund" : "Payment"} of ${money(payment)}`,
    code(payment.id),
    paymentActions(payment),
  ),
  banner(payment),
  payment.flagged && notice("bad", `It is flagged for an operator. ${whyFlagged(payment)}`),
  columns(details(payment), record(payment)),
  payment.document_sha256 && card("Evidence", evidence(payment, kept)),
  (refunds.length > 0 || payment.dispute || !isZero(payment.refunded)) && afterwards(payment, refunds),
];

const details = (payment) =>
  card(
    "Details",
    facts({
      Status: row(
        payment.provider_status ? badge("wait", statusOf(payment)) : statusBadge(payment.status),
        alarms(payment),
      ),
      Next: nextMove(payment),
      "Gives up": payment.status === "scheduled" && fullTime(payment.send_by),
      To: recipient(payment),
      Account: code(payment.destination),
      "Fee kept": payment.application_fee && moneyOf(payment, "application_fee"),
      Customer: customerOf(payment),
      Order: own(payment.order),
      "Paid by": payment.reverse_transfer === false && "You. The payee keeps its money.",
      Token: code(payment.token_id),
      Reference: own(payment.reference),
      Invoice: own(payment.invoice_number),
      Memo: own(payment.memo),
      "Similar to": link("payments", payment.similar_to, "An earlier payment"),
      "Refund of": link("payments", payment.refund_of, "The original payment"),
      ...bankFacts(payment),
      "Bank file": code(payment.bank_file),
      "Payment run": link("batches", payment.batch_id, "Its run"),
      Cause: (payment.decline_code ?? payment.cause) && statusName(payment.decline_code ?? payment.cause),
    }),
  );

function record(payment) {
  const { resolution, hold } = payment;
  const first = hold?.first_approval;
  // A payment that nobody approved repeats its resolution as its review.
  const review = payment.review?.at === resolution?.at && !hold ? undefined : payment.review;
  return card(
    "Record",
    facts({
      Ordered: fullTime(payment.created_at),
      Settled: payment.settled_at && fullTime(payment.settled_at),
      Agent: payment.caller,
      "Read by": payment.origin === "service" && reader(payment),
      Run: link("runs", payment.run_id, "How it was decided"),
      "Provider's id": code(payment.provider_id),
      "Rejected request": code(payment.provider_error?.request_id),
      "Held because": hold && plain(hold.reason),
      "First approval": first && [
        `By ${first.by}, ${fullTime(first.at)}`,
        first.reason && [": “", own(first.reason), "”"],
      ],
      Reviewed: review && `By ${review.by}, ${fullTime(review.at)}`,
      Reason: own(review?.reason),
      Resolved: resolution && `By ${resolution.by}, ${fullTime(resolution.at)}`,
      "Resolved because": own(resolution?.reason),
    }),
  );
}

function afterwards(charge, refunds) {
  const { dispute, currency } = charge;
  const done = less(charge.refunded, charge.refund_pending);
  return card(
    "Refunds and dispute",
    facts({
      Refunded: !isZero(done) && money({ amount: done, currency }),
      "Refund pending": !isZero(charge.refund_pending) && moneyOf(charge, "refund_pending"),
      Dispute:
        dispute &&
        `${statusName(dispute.status)}: ${money(dispute)}, opened ${fullTime(dispute.opened_at)}. Reason: ${words(dispute.reason).toLowerCase()}.`,
      "Left to refund": h("strong", null, moneyOf(charge, "refundable")),
    }),
    refunds.length > 0 && paymentTable(refunds, ["Charged?", "Amount", "Status", "Agent", "Ordered"]),
  );
}
