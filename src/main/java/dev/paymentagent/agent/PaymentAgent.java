package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.DecisionPort;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.ModelCall;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ReferenceRepository;
import dev.paymentagent.ledger.TotalsRepository;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.policy.ToolSwitchRepository;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.run.RiskScoreRepository;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** The live answers to the decider's questions. */
@Component
public class PaymentAgent {

    private static final Logger log = LoggerFactory.getLogger(PaymentAgent.class);

    private final RemoteCalls remote;
    private final CircuitRegistry circuits;
    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final PayeeRepository payees;
    private final ReferenceRepository references;
    private final TotalsRepository totals;
    private final ToolSwitchRepository switches;
    private final RiskScoreRepository scores;
    private final Clock clock;

    PaymentAgent(
            RemoteCalls remote,
            CircuitRegistry circuits,
            PaymentTool paymentTool,
            PaymentRepository payments,
            PayeeRepository payees,
            ReferenceRepository references,
            TotalsRepository totals,
            ToolSwitchRepository switches,
            RiskScoreRepository scores,
            Clock clock) {
        this.remote = remote;
        this.circuits = circuits;
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.payees = payees;
        this.references = references;
        this.totals = totals;
        this.switches = switches;
        this.scores = scores;
        this.clock = clock;
    }

    public DecisionPort seenBy(String caller, String runId) {
        long startedAt = clock.millis();
        return new DecisionPort() {
            private Duration elapsed = Duration.ZERO;

            @Override
            public <A> A ask(Query<A> question) {
                A answer = question.answerType().cast(answer(question, caller, runId));
                elapsed = Duration.ofMillis(Math.max(elapsed.toMillis(), clock.millis() - startedAt));
                return answer;
            }

            @Override
            public Duration elapsed() {
                return elapsed;
            }
        };
    }

    /** The whole record of a pass that has been decided. */
    public List<RunEvent> recordOf(RecordingPort journal) {
        List<RunEvent> events = journal.events();
        return Stream.concat(events.stream(), remote.notesOn(events).stream()).toList();
    }

    private Object answer(Query<?> question, String caller, String runId) {
        if (question instanceof Lookups.Circuit lookup) {
            return snapshot(circuits.named(lookup.name()));
        } else if (question instanceof Lookups.Tools) {
            return new Lookups.ToolStates(switches.disabledFor(caller));
        } else if (question instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(
                    lookup.anywhere() ? payees.mentionedIn(lookup.words()) : payees.named(lookup.words()));
        } else if (question instanceof Lookups.Payments lookup) {
            return find(caller, lookup);
        } else if (question instanceof Lookups.Reference lookup) {
            return references.holder(caller, requireNonNull(ReferenceRepository.hash(lookup.reference())), runId);
        } else if (question instanceof Lookups.Allowance lookup) {
            return new Lookups.Standing(
                    totals.spent(caller, lookup.money().currency(), TotalsRepository.dayOf(clock.instant())),
                    paymentTool.objectionTo(lookup.money()).orElse(null));
        } else if (question instanceof Lookups.Score lookup) {
            return scores.last(caller, lookup.payee(), clock.instant());
        } else if (question instanceof ModelCall call) {
            return remote.ask(call);
        }
        return remote.ask((AgentCall) question);
    }

    /** The decider reads a circuit only in order to call through it, so a "no" here is a refused call. */
    private static CircuitSnapshot snapshot(Circuit circuit) {
        CircuitSnapshot snapshot = circuit.snapshot();
        if (!snapshot.admitting()) {
            circuit.countRefusal();
        }
        return snapshot;
    }

    private Lookups.PaymentMatches find(String caller, Lookups.Payments lookup) {
        try {
            return new Lookups.PaymentMatches(
                    payments.matching(caller, lookup).stream()
                            .map(Payment::summary)
                            .toList(),
                    false);
        } catch (DataAccessException failure) {
            log.warn("A payment look-up failed: {}", failure.getClass().getSimpleName());
            return new Lookups.PaymentMatches(List.of(), true);
        }
    }
}
