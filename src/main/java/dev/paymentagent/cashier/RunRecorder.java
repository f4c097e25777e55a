package dev.paymentagent.cashier;

import dev.paymentagent.decision.ReportVerifier;
import dev.paymentagent.ledger.Firings;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.RiskScores;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.ledger.Terms;
import dev.paymentagent.metrics.DecisionMeters;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Announcer;
import dev.paymentagent.run.CircuitSnapshot;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Decision;
import dev.paymentagent.run.Journal;
import dev.paymentagent.run.Json;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Trip;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Writes the record of a run: its row, its events, and what fired in it. */
@Component
public class RunRecorder {

    private static final Logger log = LoggerFactory.getLogger(RunRecorder.class);

    private final Transactions transactions;
    private final RunLog runLog;
    private final Firings firings;
    private final RiskScores scores;
    private final RefusalBacklog backlog;
    private final Announcer announcer;
    private final DecisionMeters meters;
    private final Clock clock;

    RunRecorder(
            Transactions transactions,
            RunLog runLog,
            Firings firings,
            RiskScores scores,
            RefusalBacklog backlog,
            Announcer announcer,
            DecisionMeters meters,
            Clock clock) {
        this.transactions = transactions;
        this.runLog = runLog;
        this.firings = firings;
        this.scores = scores;
        this.backlog = backlog;
        this.announcer = announcer;
        this.meters = meters;
        this.clock = clock;
    }

    /** Called once for each decision, before anything is written. */
    void observe(Decided decided) {
        meters.count(decided.decision(), decided.events());
        for (Trip trip : decided.decision().breakers()) {
            if (trip.name().equals(ReportVerifier.BRAKE)) {
                log.warn(
                        "{} in run {}: reported {}, expected {}",
                        trip.trigger(),
                        decided.runId(),
                        trip.observed(),
                        trip.threshold());
            }
        }
    }

    /** For the brakes that only the commit could find. */
    void observe(Overruled overruled) {
        meters.countBrakes(overruled.trips());
    }

    /** Returns the writes, for the caller's commit. The JSON is made now, so that other writers do not wait for it. */
    Runnable prepare(Decided decided, Run run) {
        String events = Json.write(decided.events());
        Decision decision = decided.decision();
        return () -> {
            if (!runLog.save(run)) {
                throw new RefusedException(Code.WRONG_STATE, "Someone else has just resumed or ended this run.");
            }
            runLog.append(run.id(), events);
            Instant now = clock.instant();
            for (Trip trip : decision.breakers()) {
                if (trip.trigger().equals(ReportVerifier.HALTED)) {
                    announcer.announce(Announcer.Topic.VERIFIER_HALTED, Map.of("run_id", run.id()));
                }
            }
            countFirings(run.id(), decided.caller(), decided.events());
            if (decision.riskScore() != null) {
                scores.put(decided.caller(), decision.riskScore(), now);
            }
        };
    }

    /** For a refusal by the circuit, which moves no money and must not wait for a disk. */
    void recordLater(Decided decided, Run run) {
        backlog.add(() -> prepare(decided, run));
    }

    Run recordPreview(Decided decided) {
        observe(decided);
        Run run = decided.as("previewed", null, null);
        transactions.run(prepare(decided, run));
        return run;
    }

    void recordEventsOnly(Decided decided) {
        recordOnly(decided.runId(), decided.caller(), decided.events());
    }

    /** For an approval that a circuit or a rule turned away, which leaves the payment as it was. */
    void recordTurnedAway(Terms terms, String type, List<?> causes) {
        recordOnly(
                terms.runId(),
                terms.caller(),
                causes.stream()
                        .map(cause -> RunEvent.outsideRun(type, clock.instant(), cause))
                        .toList());
    }

    void append(String runId, List<RunEvent> events) {
        runLog.append(runId, events);
    }

    void changeState(Payment payment, PaymentStatus status, List<RunEvent> causes) {
        Map<String, Object> change = Map.of("payment_id", payment.id(), "from", payment.status(), "to", status);
        RunEvent changed = RunEvent.outsideRun("state_change", clock.instant(), change);
        runLog.append(
                payment.terms().runId(),
                Stream.concat(causes.stream(), Stream.of(changed)).toList());
        runLog.setOutcome(payment.terms().runId(), Words.of(status));
    }

    /** Notes that the circuit opened on this payment or refused it, and returns the event that says so. */
    RunEvent circuitFired(Terms terms, String type, CircuitSnapshot circuit) {
        firings.add(circuit.name(), type, terms.runId(), terms.caller(), clock.instant());
        return RunEvent.outsideRun(type, clock.instant(), circuit);
    }

    private void recordOnly(String runId, String caller, List<RunEvent> events) {
        transactions.run(() -> {
            append(runId, events);
            countFirings(runId, caller, events);
        });
    }

    private void countFirings(String runId, String caller, List<RunEvent> events) {
        Instant now = clock.instant();
        for (RunEvent event : events) {
            if (event.data() instanceof Trip trip) {
                firings.add(trip.name(), trip.trigger(), runId, caller, now);
            } else if (event.data() instanceof CircuitSnapshot circuit) {
                firings.add(circuit.name(), event.type(), runId, caller, now);
            } else if (event.data() instanceof Journal.Asked asked
                    && asked.answer() instanceof CircuitSnapshot circuit
                    && !circuit.admitting()) {
                firings.add(circuit.name(), "circuit_refused", runId, caller, now);
            }
        }
    }
}
