package dev.paymentagent.run;

import dev.paymentagent.agent.DecisionMetrics;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.core.ReportVerifier;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.ledger.CommitRefusedException;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentTerms;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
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
    private final RunRepository runs;
    private final TripRepository trips;
    private final RiskScoreRepository scores;
    private final RefusedRunQueue backlog;
    private final EventPublisher eventPublisher;
    private final DecisionMetrics meters;
    private final Clock clock;

    RunRecorder(
            Transactions transactions,
            RunRepository runs,
            TripRepository trips,
            RiskScoreRepository scores,
            RefusedRunQueue backlog,
            EventPublisher eventPublisher,
            DecisionMetrics meters,
            Clock clock) {
        this.transactions = transactions;
        this.runs = runs;
        this.trips = trips;
        this.scores = scores;
        this.backlog = backlog;
        this.eventPublisher = eventPublisher;
        this.meters = meters;
        this.clock = clock;
    }

    /** Called once for each decision, before anything is written. */
    public void observe(DecidedRun decided) {
        meters.count(decided.decision(), decided.events());
        for (BrakeTrip trip : decided.decision().breakers()) {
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
    public void observe(CommitRefusedException overruled) {
        meters.countBrakes(overruled.trips());
    }

    /** Returns the writes, for the caller's commit. The JSON is made now, so that other writers do not wait for it. */
    public Runnable prepare(DecidedRun decided, Run run) {
        String events = Json.write(decided.events());
        Decision decision = decided.decision();
        return () -> {
            if (!runs.save(run)) {
                throw new RefusedException(ErrorCode.WRONG_STATE, "Someone else has just resumed or ended this run.");
            }
            runs.append(run.id(), events);
            Instant now = clock.instant();
            for (BrakeTrip trip : decision.breakers()) {
                if (trip.trigger().equals(ReportVerifier.HALTED)) {
                    eventPublisher.announce(EventPublisher.Topic.VERIFIER_HALTED, Map.of("run_id", run.id()));
                }
            }
            countFirings(run.id(), decided.caller(), decided.events());
            if (decision.riskScore() != null) {
                scores.put(decided.caller(), decision.riskScore(), now);
            }
        };
    }

    /** For a refusal by the circuit, which moves no money and must not wait for a disk. */
    public void recordLater(DecidedRun decided, Run run) {
        backlog.add(() -> prepare(decided, run));
    }

    public Run recordPreview(DecidedRun decided) {
        observe(decided);
        Run run = decided.as("previewed", null, null);
        transactions.run(prepare(decided, run));
        return run;
    }

    public void recordEventsOnly(DecidedRun decided) {
        recordOnly(decided.runId(), decided.caller(), decided.events());
    }

    /** For an approval that a circuit or a rule turned away, which leaves the payment as it was. */
    public void recordTurnedAway(PaymentTerms terms, String type, List<?> causes) {
        recordOnly(
                terms.runId(),
                terms.caller(),
                causes.stream()
                        .map(cause -> RunEvent.outsideRun(type, clock.instant(), cause))
                        .toList());
    }

    public void append(String runId, List<RunEvent> events) {
        runs.append(runId, events);
    }

    public void changeState(Payment payment, PaymentStatus status, List<RunEvent> causes) {
        Map<String, Object> change = Map.of("payment_id", payment.id(), "from", payment.status(), "to", status);
        RunEvent changed = RunEvent.outsideRun("state_change", clock.instant(), change);
        runs.append(
                payment.terms().runId(),
                Stream.concat(causes.stream(), Stream.of(changed)).toList());
        runs.setOutcome(payment.terms().runId(), EnumNames.of(status));
    }

    /** Notes that the circuit opened on this payment or refused it, and returns the event that says so. */
    public RunEvent circuitFired(PaymentTerms terms, String type, CircuitSnapshot circuit) {
        trips.add(circuit.name(), type, terms.runId(), terms.caller(), clock.instant());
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
            if (event.data() instanceof BrakeTrip trip) {
                trips.add(trip.name(), trip.trigger(), runId, caller, now);
            } else if (event.data() instanceof CircuitSnapshot circuit) {
                trips.add(circuit.name(), event.type(), runId, caller, now);
            } else if (event.data() instanceof RecordingPort.Asked asked
                    && asked.answer() instanceof CircuitSnapshot circuit
                    && !circuit.admitting()) {
                trips.add(circuit.name(), "circuit_refused", runId, caller, now);
            }
        }
    }
}
