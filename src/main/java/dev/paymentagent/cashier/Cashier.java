package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.Terms;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Announcer;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Intent;
import dev.paymentagent.run.Request;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.settings.PaymentSettings;
import dev.paymentagent.store.Ids;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes a decision down, and only then lets money move. */
@Component
class Cashier {

    private final Transactions transactions;
    private final Payments payments;
    private final Transitions transitions;
    private final Reservations reservations;
    private final Authority authority;
    private final RunRecorder recorder;
    private final Attempts attempts;
    private final Repeats repeats;
    private final Replies replies;
    private final Announcer announcer;
    private final PaymentSettings settings;
    private final Ids ids;
    private final Clock clock;

    Cashier(
            Transactions transactions,
            Payments payments,
            Transitions transitions,
            Reservations reservations,
            Authority authority,
            RunRecorder recorder,
            Attempts attempts,
            Repeats repeats,
            Replies replies,
            Announcer announcer,
            PaymentSettings settings,
            Ids ids,
            Clock clock) {
        this.transactions = transactions;
        this.payments = payments;
        this.transitions = transitions;
        this.reservations = reservations;
        this.authority = authority;
        this.recorder = recorder;
        this.attempts = attempts;
        this.repeats = repeats;
        this.replies = replies;
        this.announcer = announcer;
        this.settings = settings;
        this.ids = ids;
        this.clock = clock;
    }

    /** @param claimed whether the run holds a claim on its key, which must be given up if nothing comes of it */
    Reply carryOut(Decided decided, boolean claimed) {
        recorder.observe(decided);
        Payment payment;
        try {
            Intent intent = decided.decision().ruling().intent();
            if (intent == null) {
                return decided.decision().resumption() != null ? pause(decided) : endUnpaid(decided, claimed);
            }
            payment = commit(decided, termsOf(decided, intent));
        } catch (Overruled overruled) {
            recorder.observe(overruled);
            return endUnpaid(decided.overruled(overruled.ruling(), overruled.trips(), clock.instant()), claimed);
        }
        Reply reply = payment.status() == PaymentStatus.PENDING
                ? attempts.make(payment, decided.resumed() ? Attempts.Occasion.RESUME : Attempts.Occasion.REQUEST)
                : replies.asItStands(payment);
        return reply.explainedBy(decided.decision());
    }

    /** The first commit: key, reference, limit, payment and record, all or nothing. */
    private Payment commit(Decided decided, Terms terms) {
        Ruling ruling = decided.decision().ruling();
        Instant now = clock.instant();
        boolean held = ruling.outcome() == Ruling.Outcome.HOLD;
        Payment payment = Payment.fresh(
                ids.next("pay"),
                terms,
                held ? PaymentStatus.AWAITING_APPROVAL : PaymentStatus.PENDING,
                now,
                held ? new Payment.Hold(ruling.message(), now.plus(settings.approvalExpiry())) : null);
        Runnable record = recorder.prepare(decided, decided.as(Words.of(payment.status()), payment.id(), null));
        return transactions.write(() -> {
            record.run();
            reservations.takeNames(decided, payment.id());
            authority.require(terms);
            if (held) {
                transitions.insert(payment, null, null);
                announcer.announce(
                        Announcer.Topic.PAYMENT_APPROVAL_NEEDED, Settlements.news(payment, payment.status()));
                return payment;
            }
            LocalDate day = reservations.reserve(terms);
            Transitions.Lease lease = attempts.lease();
            transitions.insert(payment, day, lease);
            return payment.attempting(day, lease.until());
        });
    }

    private Reply pause(Decided decided) {
        Run run = decided.as(Run.PAUSED, null, clock.instant().plus(settings.approvalExpiry()));
        Runnable record = recorder.prepare(decided, run);
        transactions.run(() -> {
            record.run();
            reservations.takeNames(decided, null);
        });
        return replies.ofUnpaid(run);
    }

    private Reply endUnpaid(Decided decided, boolean claimed) {
        Code code = decided.decision().ruling().code();
        Run run = decided.as(code == null ? "answered" : Words.of(code), null, null);
        if (decided.resumed()) {
            return endResumed(decided, run, code);
        }
        if (code == Code.CIRCUIT_OPEN && !claimed) {
            recorder.recordLater(decided, run);
        } else {
            Runnable record = recorder.prepare(decided, run);
            transactions.run(() -> {
                record.run();
                reservations.releaseKey(decided.key(), decided.runId());
            });
        }
        // What refused this copy may be its own twin's doing: its reference, its reservation or its trial.
        return code == Code.IN_PROGRESS
                ? repeats.replyToLoser(decided.key(), decided.runId())
                : repeats.replyTo(decided.key(), decided.runId()).orElseGet(() -> replies.ofUnpaid(run));
    }

    private Reply endResumed(Decided decided, Run run, @Nullable Code code) {
        if (code != null && code.httpStatus() >= 500) {
            // An outage is no reason to lose the run, so it stays paused.
            recorder.recordEventsOnly(decided);
            return replies.ofUnpaid(run).notFinal();
        }
        Runnable record = recorder.prepare(decided, run);
        transactions.run(() -> {
            record.run();
            reservations.releaseReference(decided.caller(), decided.referenceHash(), decided.runId());
        });
        return replies.ofUnpaid(run);
    }

    private Terms termsOf(Decided decided, Intent intent) {
        Request request = decided.submission().request();
        Payment charge = intent.refundOf() == null ? null : payments.get(intent.refundOf());
        Payer payer = charge == null
                ? requireNonNull(request.payer())
                : charge.terms().payer();
        String payeeName = intent.payee() == null ? null : intent.payee().name();
        String account = intent.payee() == null ? null : intent.payee().account();
        return new Terms(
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
