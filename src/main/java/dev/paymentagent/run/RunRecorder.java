package dev.paymentagent.run;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.decision.ReportVerifier;
import dev.paymentagent.language.SearchText;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Writes the record of a run: its row, its events, and the brakes and circuits that fired in it. */
@Component
public class RunRecorder {

    private static final Logger log = LoggerFactory.getLogger(RunRecorder.class);

    private final Transactions transactions;
    private final RunRepository runs;
    private final TripRepository trips;
    private final RiskScoreRepository scores;
    private final EventPublisher publisher;
    private final DecisionMetrics metrics;
    private final AuditLog audit;
    private final Clock clock;
    private final SharedRuns sharedRuns;

    RunRecorder(
            Transactions transactions,
            RunRepository runs,
            TripRepository trips,
            RiskScoreRepository scores,
            EventPublisher publisher,
            DecisionMetrics metrics,
            AuditLog audit,
            Clock clock,
            SharedRuns sharedRuns) {
        this.audit = audit;
        this.transactions = transactions;
        this.runs = runs;
        this.trips = trips;
        this.scores = scores;
        this.publisher = publisher;
        this.metrics = metrics;
        this.clock = clock;
        this.sharedRuns = sharedRuns;
    }

    /** Counts and logs a decision. Call it once for each, before anything is written. */
    public void observe(DecidedRun decided) {
        metrics.count(decided.decision(), decided.events());
        for (BrakeTrip trip : decided.decision().trips()) {
            if (trip.name().equals(ReportVerifier.BRAKE)) {
                log.warn(
                        "{} in run {}: reported {}, expected {}",
                        trip.trigger(),
                        decided.id(),
                        trip.observed(),
                        trip.threshold());
            }
        }
    }

    /** Replaces the run's outcome with the refusal or the hold that was only found when it was committed. */
    public DecidedRun overrule(DecidedRun decided, Outcome outcome, List<BrakeTrip> causes) {
        metrics.countBrakes(causes);
        return decided.overruled(outcome, causes, clock.instant());
    }

    /**
     * Returns the writes that store the run, to be run inside a transaction. The events are serialized here, so that
     * other writers do not wait for that.
     */
    public Runnable prepareWrite(DecidedRun decided, Run run) {
        StoredEvents events = StoredEvents.of(decided.events());
        Decision decision = decided.decision();
        AgentRequest request = decided.request();
        String labels = run.paymentId() != null
                ? null
                : SearchText.of(
                        request.reference(),
                        request.details().invoiceNumber(),
                        request.details().memo());
        return () -> {
            if (!runs.save(run, labels)) {
                throw new RefusedException(ErrorCode.WRONG_STATE, "Someone else has just resumed or ended this run.");
            }
            runs.append(run.id(), events);
            if (request.command() instanceof AgentRequest.Reply reply) {
                Map<String, String> answer =
                        new TreeMap<>(Map.of("by", run.origin().caller(), "run_id", run.id()));
                runs.append(reply.runId(), List.of(RunEvent.outsideRun("answered", clock.instant(), answer)));
            }
            if (decided.resumedBy() != null) {
                auditEndOfPause(run.id(), decided.resumedBy(), AuditEntry.Action.RESUMED, run.outcome());
            }
            if (decision.trips().stream().anyMatch(trip -> trip.trigger().equals(ReportVerifier.HALTED))) {
                publisher.publish(EventPublisher.Topic.VERIFIER_HALTED, Map.of("run_id", run.id()));
            }
            indexTrips(run.id(), run.origin().caller(), decided.events());
            if (decision.riskScore() != null) {
                scores.put(run.origin().caller(), decision.riskScore());
            }
        };
    }

    /** Gives an imported payment a run. A run that was paused in the backup is already there, and keeps its events. */
    public void recordImport(PaymentTerms terms, String paymentId, PaymentStatus status, Instant createdAt) {
        Run.Source origin = new Run.Source(
                terms.caller(), Entrance.IMPORT, null, terms.source().key(), null);
        runs.save(
                new Run(
                        terms.runId(),
                        origin,
                        RunOutcome.PENDING,
                        paymentId,
                        null,
                        null,
                        ModelBudget.NONE,
                        0,
                        createdAt,
                        null),
                null);
        runs.attach(terms.runId(), paymentId, RunOutcome.of(status));
    }

    /** Adds what the commit found to a run that it has just written. Returns the decision as it now stands. */
    public Decision amend(DecidedRun written, PaymentStatus status, Outcome outcome, List<BrakeTrip> trips) {
        if (trips.isEmpty()) {
            return written.decision();
        }
        DecidedRun amended = overrule(written, outcome, trips);
        runs.amend(amended.id(), RunOutcome.of(status), amended.decision());
        append(
                amended.id(),
                amended.request().caller(),
                amended.events()
                        .subList(written.events().size(), amended.events().size()));
        return amended.decision();
    }

    public Run recordPreview(DecidedRun decided) {
        Run run = decided.endedAs(RunOutcome.PREVIEWED);
        return sharedRuns.countIfOverAllowance(run, decided.events()).orElseGet(() -> {
            transactions.run(prepareWrite(decided, run));
            return run;
        });
    }

    /** Adds events to a stored run, and leaves its outcome as it is. */
    public void append(String runId, String caller, List<RunEvent> events) {
        transactions.run(() -> {
            runs.append(runId, events);
            indexTrips(runId, caller, events);
        });
    }

    public void auditEndOfPause(String runId, String by, AuditEntry.Action action, RunOutcome outcome) {
        audit.record(
                new Actor(by, null),
                new AuditLog.Change(
                        AuditEntry.SubjectType.RUN,
                        runId,
                        action,
                        Map.of("outcome", RunOutcome.PAUSED),
                        Map.of("outcome", outcome)));
    }

    private void indexTrips(String runId, String caller, List<RunEvent> events) {
        Firing.in(events)
                .forEach(firing -> trips.add(firing.breaker(), firing.trigger(), runId, caller, clock.instant()));
    }
}
