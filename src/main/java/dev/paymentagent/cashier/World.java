package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.Circuits;
import dev.paymentagent.ledger.Payees;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.References;
import dev.paymentagent.ledger.RiskScores;
import dev.paymentagent.ledger.ToolSwitches;
import dev.paymentagent.ledger.Totals;
import dev.paymentagent.run.AgentCall;
import dev.paymentagent.run.CircuitSnapshot;
import dev.paymentagent.run.Journal;
import dev.paymentagent.run.Lookups;
import dev.paymentagent.run.ModelCall;
import dev.paymentagent.run.Outside;
import dev.paymentagent.run.Question;
import dev.paymentagent.run.RunEvent;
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
class World {

    private static final Logger log = LoggerFactory.getLogger(World.class);

    private final RemoteCalls remote;
    private final Circuits circuits;
    private final PaymentTool paymentTool;
    private final Payments payments;
    private final Payees payees;
    private final References references;
    private final Totals totals;
    private final ToolSwitches switches;
    private final RiskScores scores;
    private final Clock clock;

    World(
            RemoteCalls remote,
            Circuits circuits,
            PaymentTool paymentTool,
            Payments payments,
            Payees payees,
            References references,
            Totals totals,
            ToolSwitches switches,
            RiskScores scores,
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

    Outside seenBy(String caller, String runId) {
        long startedAt = clock.millis();
        return new Outside() {
            private Duration elapsed = Duration.ZERO;

            @Override
            public <A> A ask(Question<A> question) {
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
    List<RunEvent> recordOf(Journal journal) {
        List<RunEvent> events = journal.events();
        return Stream.concat(events.stream(), remote.notesOn(events).stream()).toList();
    }

    private Object answer(Question<?> question, String caller, String runId) {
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
            return references.holder(caller, requireNonNull(References.hash(lookup.reference())), runId);
        } else if (question instanceof Lookups.Allowance lookup) {
            return new Lookups.Standing(
                    totals.spent(caller, lookup.money().currency(), Totals.dayOf(clock.instant())),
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
