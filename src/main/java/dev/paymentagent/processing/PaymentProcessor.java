package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.CommitRefusedException;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentTerms;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.ledger.Settlements;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes a decision down, and only then lets money move. */
@Component
class PaymentProcessor {

    private final Transactions transactions;
    private final PaymentRepository payments;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final AuthorityCheck authority;
    private final RunRecorder recorder;
    private final Attempts attempts;
    private final IdempotencyService idempotency;
    private final PaymentMessages messages;
    private final EventPublisher eventPublisher;
    private final PaymentSettings settings;
    private final Ids ids;
    private final Clock clock;

    PaymentProcessor(
            Transactions transactions,
            PaymentRepository payments,
            PaymentUpdates updates,
            Reservations reservations,
            AuthorityCheck authority,
            RunRecorder recorder,
            Attempts attempts,
            IdempotencyService idempotency,
            PaymentMessages messages,
            EventPublisher eventPublisher,
            PaymentSettings settings,
            Ids ids,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.updates = updates;
        this.reservations = reservations;
        this.authority = authority;
        this.recorder = recorder;
        this.attempts = attempts;
        this.idempotency = idempotency;
        this.messages = messages;
        this.eventPublisher = eventPublisher;
        this.settings = settings;
        this.ids = ids;
        this.clock = clock;
    }

    /** @param claimed whether the run holds a claim on its key, which must be given up if nothing comes of it */
    PaymentResult carryOut(DecidedRun decided, boolean claimed) {
        recorder.observe(decided);
        Payment payment;
        try {
            Intent intent = decided.decision().ruling().intent();
            if (intent == null) {
                return decided.decision().resumption() != null ? pause(decided) : endUnpaid(decided, claimed);
            }
            payment = commit(decided, termsOf(decided, intent));
        } catch (CommitRefusedException overruled) {
            recorder.observe(overruled);
            return endUnpaid(decided.overruled(overruled.ruling(), overruled.trips(), clock.instant()), claimed);
        }
        PaymentResult reply = payment.status() == PaymentStatus.PENDING
                ? attempts.make(payment, decided.resumed() ? Attempts.Occasion.RESUME : Attempts.Occasion.REQUEST)
                : messages.asItStands(payment);
        return reply.explainedBy(decided.decision());
    }

    /** The first commit: key, reference, limit, payment and record, all or nothing. */
    private Payment commit(DecidedRun decided, PaymentTerms terms) {
        Outcome ruling = decided.decision().ruling();
        Instant now = clock.instant();
        boolean held = ruling.outcome() == Outcome.Kind.HOLD;
        Payment payment = Payment.fresh(
                ids.next("pay"),
                terms,
                held ? PaymentStatus.AWAITING_APPROVAL : PaymentStatus.PENDING,
                now,
                held ? new Payment.Hold(ruling.message(), now.plus(settings.approvalExpiry())) : null);
        Runnable record = recorder.prepare(decided, decided.as(EnumNames.of(payment.status()), payment.id(), null));
        return transactions.write(() -> {
            record.run();
            reservations.takeNames(decided, payment.id());
            authority.require(terms);
            if (held) {
                updates.insert(payment, null, null);
                eventPublisher.announce(
                        EventPublisher.Topic.PAYMENT_APPROVAL_NEEDED, Settlements.news(payment, payment.status()));
                return payment;
            }
            LocalDate day = reservations.reserve(terms);
            PaymentUpdates.Lease lease = attempts.lease();
            updates.insert(payment, day, lease);
            return payment.attempting(day, lease.until());
        });
    }

    private PaymentResult pause(DecidedRun decided) {
        Run run = decided.as(Run.PAUSED, null, clock.instant().plus(settings.approvalExpiry()));
        Runnable record = recorder.prepare(decided, run);
        transactions.run(() -> {
            record.run();
            reservations.takeNames(decided, null);
        });
        return messages.ofUnpaid(run);
    }

    private PaymentResult endUnpaid(DecidedRun decided, boolean claimed) {
        ErrorCode code = decided.decision().ruling().code();
        Run run = decided.as(code == null ? "answered" : EnumNames.of(code), null, null);
        if (decided.resumed()) {
            return endResumed(decided, run, code);
        }
        if (code == ErrorCode.CIRCUIT_OPEN && !claimed) {
            recorder.recordLater(decided, run);
        } else {
            Runnable record = recorder.prepare(decided, run);
            transactions.run(() -> {
                record.run();
                reservations.releaseKey(decided.key(), decided.runId());
            });
        }
        // What refused this copy may be its own twin's doing: its reference, its reservation or its trial.
        return code == ErrorCode.IN_PROGRESS
                ? idempotency.replyToLoser(decided.key(), decided.runId())
                : idempotency.replyTo(decided.key(), decided.runId()).orElseGet(() -> messages.ofUnpaid(run));
    }

    private PaymentResult endResumed(DecidedRun decided, Run run, @Nullable ErrorCode code) {
        if (code != null && code.httpStatus() >= 500) {
            // An outage is no reason to lose the run, so it stays paused.
            recorder.recordEventsOnly(decided);
            return messages.ofUnpaid(run).notFinal();
        }
        Runnable record = recorder.prepare(decided, run);
        transactions.run(() -> {
            record.run();
            reservations.releaseReference(decided.caller(), decided.referenceHash(), decided.runId());
        });
        return messages.ofUnpaid(run);
    }

    private PaymentTerms termsOf(DecidedRun decided, Intent intent) {
        AgentRequest request = decided.submission().request();
        Payment charge = intent.refundOf() == null ? null : payments.get(intent.refundOf());
        Payer payer = charge == null
                ? requireNonNull(request.payer())
                : charge.terms().payer();
        String payeeName = intent.payee() == null ? null : intent.payee().name();
        String account = intent.payee() == null ? null : intent.payee().account();
        return new PaymentTerms(
                decided.runId(),
                request.caller(),
                intent.kind(),
                intent.money(),
                payer,
                charge == null ? intent.payeeId() : charge.terms().payee(),
                charge == null ? payeeName : charge.terms().payeeName(),
                charge == null ? account : charge.terms().destination(),
                intent.refundOf(),
                charge == null ? null : charge.providerId(),
                request.reference(),
                decided.referenceHash(),
                decided.key(),
                decided.decision().decidedBy());
    }
}
