package dev.paymentagent.processing;

import dev.paymentagent.admission.Ticket;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.ApprovalLedger;
import dev.paymentagent.ledger.Attempt;
import dev.paymentagent.ledger.Ledger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.RecordQuota;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRecorder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.TransactionException;

/**
 * Executes a decision in three steps: store the payment as pending, call the payment tool, and store the outcome. No
 * transaction is open during the call. If the process dies in between, the reconciler finds the pending payment.
 */
@Service
public class PaymentProcessor {

    private static final Logger log = LoggerFactory.getLogger(PaymentProcessor.class);

    private static final ProviderAnswer REFUNDED_ELSEWHERE =
            ProviderAnswer.failure(ProviderAnswer.Kind.REJECTED, PaymentMessages.REFUNDED_ELSEWHERE);
    /** It proves no outcome and no outage. The reconciler will find that the refund was never sent. */
    private static final ProviderAnswer NOT_SENT = ProviderAnswer.of(ProviderAnswer.Kind.OPEN, null);

    private final Ledger ledger;
    private final PaymentTool paymentTool;
    private final RunStore runStore;
    private final RunRecorder recorder;
    private final IdempotencyService idempotency;
    private final PaymentMessages messages;
    private final Ids ids;
    private final OutsideRefunds outsideRefunds;
    private final RecordQuota allowance;
    private final ProviderTags tags;
    private final RestoreHold hold;
    private final ApprovalLedger approvalLedger;
    private final CheckoutCharges checkoutCharges;

    PaymentProcessor(
            Ledger ledger,
            PaymentTool paymentTool,
            RunStore runStore,
            RunRecorder recorder,
            IdempotencyService idempotency,
            PaymentMessages messages,
            Ids ids,
            OutsideRefunds outsideRefunds,
            RecordQuota allowance,
            ProviderTags tags,
            RestoreHold hold,
            ApprovalLedger approvalLedger,
            CheckoutCharges checkoutCharges) {
        this.ledger = ledger;
        this.paymentTool = paymentTool;
        this.runStore = runStore;
        this.recorder = recorder;
        this.idempotency = idempotency;
        this.messages = messages;
        this.ids = ids;
        this.outsideRefunds = outsideRefunds;
        this.allowance = allowance;
        this.tags = tags;
        this.hold = hold;
        this.approvalLedger = approvalLedger;
        this.checkoutCharges = checkoutCharges;
    }

    PaymentResult execute(DecidedRun decided, boolean keyClaimed) {
        recorder.observe(decided);
        if (!(decided.decision().outcome() instanceof Outcome.Payable payable)) {
            return endWithoutPayment(decided, keyClaimed);
        }
        Optional.ofNullable(payable.intent().refundOf())
                .ifPresent(charge -> checkoutCharges.adopt(decided.request(), charge));
        RunStore.Opening opening = runStore.open(ids.next("pay"), decided, payable);
        if (opening instanceof RunStore.Opening.Refused refused) {
            return endWithoutPayment(refused.overruled(), keyClaimed);
        }
        RunStore.Opening.Opened opened = (RunStore.Opening.Opened) opening;
        Payment payment = opened.payment();

        if (payment.waiting() || payment.terms().byBank()) {
            return messages.current(payment, opened.decision(), false);
        }
        return attempt(
                payment, decided.resumed() ? Attempt.Trigger.RESUME : Attempt.Trigger.REQUEST, opened.decision());
    }

    Outcome dryRun(DecidedRun decided) {
        return runStore.dryRun(decided);
    }

    /** Stores the run with what the ledger would make of its payment. No payment is stored. */
    Preview preview(DecidedRun decided) {
        recorder.observe(decided);
        return runStore.preview(decided);
    }

    /** Sends a held payment, exactly as it was stored. No model is asked. Returns nothing if it is no longer held.
     *
     * @param atOnce false leaves the sending to the schedule. Only a payment that may wait can be left to it
     */
    Optional<PaymentResult> executeApproved(Payment held, Payment.Review review, boolean atOnce) {
        CircuitSnapshot circuit = paymentTool.circuit();
        boolean canGo = held.terms().byBank() || (circuit.admitting() && atOnce);
        if (!canGo && held.schedule() == null) {
            ledger.recordRefusedApproval(held, circuit);
            return Optional.of(new PaymentResult.PaymentProblem(ErrorDetail.circuitOpen(circuit), held));
        }
        ApprovalLedger.Approval approval = approvalLedger.approve(held, review, canGo);
        if (approval instanceof ApprovalLedger.Approval.Denied denied) {
            ErrorDetail error = ErrorDetail.of(ErrorCode.POLICY_DENIED, denied.reason() + " It is still waiting.");
            return Optional.of(new PaymentResult.PaymentProblem(error, held));
        }
        if (!(approval instanceof ApprovalLedger.Approval.Approved approved)) {
            return Optional.empty();
        }
        Payment payment = approved.payment();
        return Optional.of(
                payment.waiting() || payment.terms().byBank()
                        ? messages.current(payment, null, false)
                        : attempt(payment, Attempt.Trigger.APPROVAL, null));
    }

    /** Sends a payment that has just left the schedule or the provider's own hold. Returns whether the provider took the attempt. */
    public boolean executeReleased(Payment pending) {
        Attempt attempt = send(pending);
        ledger.recordAttempt(pending, attempt, Attempt.Trigger.SCHEDULE, paymentTool.circuit());
        return attempt instanceof Attempt.Made made && made.answer().healthy();
    }

    private PaymentResult attempt(Payment pending, Attempt.Trigger trigger, @Nullable Decision decision) {
        Attempt attempt = Ticket.whileWaiting(() -> send(pending));
        CircuitSnapshot circuit = paymentTool.circuit();
        Ledger.AttemptRecord recorded;
        try {
            recorded = ledger.recordAttempt(pending, attempt, trigger, circuit);
        } catch (DataAccessException | TransactionException failure) {
            return unrecorded(pending, attempt, trigger, decision);
        }
        Payment payment = recorded.payment();
        boolean refused = attempt instanceof Attempt.Refused;
        if (recorded.late()
                || payment.status() == PaymentStatus.SCHEDULED
                || payment.status().charged() != Charged.NO
                || (!refused && payment.status() != PaymentStatus.FAILED)) {
            return messages.current(payment, decision, false);
        }
        ErrorDetail error = refused
                ? ErrorDetail.circuitOpen(circuit)
                : ErrorDetail.of(ErrorCode.PROVIDER_UNAVAILABLE, messages.messageOf(payment));
        // After a 202 the key stays with this payment. Once that has failed, sending the key again cannot succeed.
        boolean keyIsSpent =
                trigger != Attempt.Trigger.REQUEST && payment.status().isFinal();
        return new PaymentResult.PaymentProblem(keyIsSpent ? error.notRetryable() : error, payment, decision, false);
    }

    private Attempt send(Payment pending) {
        if (hold.stopsPayments()) {
            return new Attempt.Refused();
        }
        Attempt attempt = pending.terms().kind() == PaymentKind.CHARGE
                ? paymentTool.processPayment(tags.toSend(pending), providerId -> markSent(pending, providerId))
                : paymentTool.refundPayment(tags.toSend(pending), refunds -> objectionToRefund(pending, refunds));
        if (attempt instanceof Attempt.Made made
                && (made.answer().kind() == ProviderAnswer.Kind.PAID
                        || made.answer().stillWorking())) {
            allowance.notePayment(pending.terms().caller());
        }
        return attempt;
    }

    private Optional<ProviderAnswer> objectionToRefund(Payment pending, List<ProviderEntry> refunds) {
        // A restored backup can hold, as unsent, a refund that was sent after the backup was taken.
        Optional<ProviderAnswer> sentBefore = refunds.stream()
                .filter(entry -> pending.id().equals(entry.paymentId()) && entry.movesMoney())
                .map(entry -> ProviderAnswer.of(entry.state(), entry.providerId()))
                .findFirst();
        try {
            if (!outsideRefunds.leaveRoomFor(pending, refunds) && sentBefore.isEmpty()) {
                return Optional.of(REFUNDED_ELSEWHERE);
            }
        } catch (DataAccessException | TransactionException failure) {
            return Optional.of(NOT_SENT);
        }
        return markSent(pending, null) ? sentBefore : Optional.of(NOT_SENT);
    }

    private boolean markSent(Payment pending, @Nullable String providerId) {
        try {
            return ledger.markSent(pending, providerId);
        } catch (DataAccessException | TransactionException failure) {
            // A failure of our own database must not count against the provider's circuit.
            return false;
        }
    }

    /**
     * A commit that reports failure may still have been stored. If it would have freed the key, a 202 could be followed
     * by a second payment under that key, so the caller is told to retry instead.
     */
    private PaymentResult unrecorded(
            Payment pending, Attempt attempt, Attempt.Trigger trigger, @Nullable Decision decision) {
        log.warn("Payment {} may still be pending: its outcome could not be committed", pending.id());
        boolean failed = attempt.settlement()
                .filter(end -> end.status() == PaymentStatus.FAILED)
                .isPresent();
        if (!failed || trigger != Attempt.Trigger.REQUEST) {
            return messages.current(pending, decision, false);
        }
        ErrorDetail error = ErrorDetail.of(
                ErrorCode.STORAGE_UNAVAILABLE,
                "The database did not confirm the outcome. Send the request again with the same key.");
        return new PaymentResult.PaymentProblem(error.retryAfter(Duration.ofSeconds(5)), pending, decision, false);
    }

    private PaymentResult endWithoutPayment(DecidedRun decided, boolean keyClaimed) {
        Run run = runStore.record(decided, keyClaimed);
        if (run.paused() || decided.resumed()) {
            return PaymentMessages.withoutPayment(run, false);
        }
        // A concurrent request with the same key may have caused this refusal. Its result is then the true one.
        return idempotency
                .resultOfOtherRun(run.origin().key(), run.id())
                .orElseGet(() -> run.outcome() == RunOutcome.IN_PROGRESS
                        ? IdempotencyService.inProgress()
                        : PaymentMessages.withoutPayment(run, false));
    }
}
