package dev.paymentagent.ledger;

import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.run.RecordAllowance;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.support.database.Locks;
import java.time.Duration;
import java.time.Instant;
import org.springframework.stereotype.Component;

/** Bounds what one caller can leave waiting, and how often it can try a payer that is being declined. */
@Component
class CallerBounds {

    private static final int MAX_DECLINES = 5;
    private static final Duration DECLINES_WITHIN = Duration.ofDays(1);

    private final PaymentRepository payments;
    private final RunRepository runs;
    private final RecordAllowance allowance;
    private final LedgerSettings settings;
    private final ScheduleSettings schedule;
    private final Locks locks;

    CallerBounds(
            PaymentRepository payments,
            RunRepository runs,
            RecordAllowance allowance,
            LedgerSettings settings,
            ScheduleSettings schedule,
            Locks locks) {
        this.payments = payments;
        this.runs = runs;
        this.allowance = allowance;
        this.settings = settings;
        this.schedule = schedule;
        this.locks = locks;
    }

    void requireFewDeclines(Caller caller, PaymentTerms terms, Instant now) {
        if (terms.kind() == PaymentKind.CHARGE && !caller.isLocal()) {
            require(
                    "declines",
                    payments.countDeclined(caller.name(), terms.payer(), now.minus(DECLINES_WITHIN)),
                    MAX_DECLINES,
                    "This payer was declined %d times in the last 24 hours, so it is not tried again yet.");
        }
    }

    /** Racing requests may pass this bound by a few. It is there to stop a looping agent. */
    void requireRoomInSchedule(String caller) {
        requireFewAbandoned(caller);
        require(
                "scheduled",
                payments.countScheduled(caller),
                schedule.maxPerCaller(),
                "This caller already has %d scheduled payments, which is the most that it may have.");
    }

    void requireRoomToHold(String caller) {
        requireFewAbandoned(caller);
        requireFewHeld(caller);
    }

    void requireFewHeld(String caller) {
        locks.exclusive("held by " + caller);
        require(
                "held",
                payments.countHeld(caller),
                settings.maxHeldPerCaller(),
                "This payment needs approval, and this caller already has %d payments that wait for it, which is the most that it may have.");
    }

    boolean holdsTooMany(String caller) {
        return payments.countHeld(caller) > settings.maxHeldPerCaller();
    }

    void requireRoomToPause(String caller, String runId) {
        requireFewAbandoned(caller);
        long others = runs.paused(caller, settings.maxHeldPerCaller() + 1).stream()
                .filter(id -> !id.equals(runId))
                .count();
        require(
                "paused",
                others,
                settings.maxHeldPerCaller(),
                "This run has spent its budget, and this caller already has %d paused runs, which is the most that it may have.");
    }

    private void requireFewAbandoned(String caller) {
        if (allowance.abandonedTooMany(caller)) {
            throw CommitRefusedException.breaking(
                    PolicyRules.block("abandoned", "too many", "fewer", RecordAllowance.TOO_MANY_ABANDONED));
        }
    }

    private static void require(String rule, long existing, int most, String reason) {
        if (existing >= most) {
            throw CommitRefusedException.breaking(PolicyRules.block(rule, existing + 1, most, reason.formatted(most)));
        }
    }
}
