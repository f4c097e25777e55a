package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.core.Replies;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.SharedRuns;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Stores the runs that have no payment, and takes or releases their keys and references in the same transaction. */
@Service
public class RunLedger {

    /** Whether a run claimed its idempotency key while it was being decided. */
    public enum KeyClaim {
        HELD,
        NONE
    }

    private final Transactions transactions;
    private final RunRecorder recorder;
    private final RunRepository runs;
    private final SharedRuns sharedRuns;
    private final Reservations reservations;
    private final LedgerSettings settings;
    private final Clock clock;
    private final CallerBounds bounds;

    RunLedger(
            Transactions transactions,
            RunRecorder recorder,
            RunRepository runs,
            SharedRuns sharedRuns,
            Reservations reservations,
            LedgerSettings settings,
            Clock clock,
            CallerBounds bounds) {
        this.transactions = transactions;
        this.recorder = recorder;
        this.runs = runs;
        this.sharedRuns = sharedRuns;
        this.reservations = reservations;
        this.settings = settings;
        this.clock = clock;
        this.bounds = bounds;
    }

    /** Stores a run that was paused, answered or refused. */
    public Run record(DecidedRun decided, KeyClaim claim) {
        if (decided.decision().resumption() == null) {
            return decided.resumed() ? endResumed(decided) : end(decided, claim);
        }
        try {
            return write(decided, paused(decided), () -> {
                reservations.takeKeyAndReference(decided, null);
                bounds.requireRoomToPause(decided.request().caller(), decided.id());
            });
        } catch (CommitRefusedException refused) {
            return record(recorder.overrule(decided, refused.refusal(), refused.trips()), claim);
        }
    }

    /** Cancels or expires a paused run. Returns false if it is not paused. */
    public boolean endPause(Run run, RunOutcome outcome, String by) {
        return run.paused()
                && transactions.write(() -> {
                    boolean ended = runs.endPause(run.id(), outcome);
                    if (ended) {
                        reservations.releaseReference(run.resumption().request(), run.id());
                        if (outcome == RunOutcome.CANCELLED) {
                            recorder.auditEndOfPause(run.id(), by, AuditEntry.Action.WITHDRAWN, outcome);
                        }
                        runs.append(
                                run.id(),
                                List.of(RunEvent.outsideRun(EnumNames.of(outcome), clock.instant(), Map.of("by", by))));
                    }
                    return ended;
                });
    }

    private Run end(DecidedRun decided, KeyClaim claim) {
        Run run = ended(decided);
        if (Replies.ending(decided.request()).isPresent()) {
            // The run keeps the conversation's key, so no turn of it can pay later.
            return write(decided, run, () -> reservations.takeKeyIfFree(decided));
        }
        Runnable releaseKey = () -> reservations.releaseKey(decided.submission().key(), run.id());
        Optional<Run> shared = sharedRuns.countIfOverAllowance(run, decided.events());
        if (shared.isPresent() && claim == KeyClaim.HELD) {
            transactions.run(releaseKey);
        }
        return shared.orElseGet(() -> write(decided, run, releaseKey));
    }

    /** The run keeps its key, because its caller has had a 202. If an outage refused it, it stays paused. */
    private Run endResumed(DecidedRun decided) {
        ErrorCode code = decided.decision().outcome().code();
        if (code != null && code.httpStatus() >= 500) {
            recorder.append(decided.id(), decided.request().caller(), decided.events());
            return paused(decided);
        }
        return write(decided, ended(decided), () -> reservations.releaseReference(decided.request(), decided.id()));
    }

    private Run write(DecidedRun decided, Run run, Runnable changeReservations) {
        Runnable writeRun = recorder.prepareWrite(decided, run);
        transactions.run(() -> {
            writeRun.run();
            changeReservations.run();
        });
        return run;
    }

    private Run paused(DecidedRun decided) {
        return decided.pausedUntil(clock.instant().plus(settings.approvalExpiry()));
    }

    private static Run ended(DecidedRun decided) {
        ErrorCode code = decided.decision().outcome().code();
        return decided.endedAs(code == null ? RunOutcome.ANSWERED : RunOutcome.of(code));
    }
}
