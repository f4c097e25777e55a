package dev.paymentagent.agent;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Query;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.Reservations;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.policy.ToolSwitchRepository;
import dev.paymentagent.run.RiskScoreRepository;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Answers the decision engine's queries about the service's own state. Every query is about one caller. */
@Component
class LookupService {

    private static final Logger log = LoggerFactory.getLogger(LookupService.class);

    private final CircuitRegistry circuits;
    private final PaymentRepository payments;
    private final PayeeRepository payees;
    private final Reservations reservations;
    private final ToolSwitchRepository switches;
    private final RiskScoreRepository scores;
    private final PaymentProvider provider;
    private final CallerRegistry callers;

    LookupService(
            CircuitRegistry circuits,
            PaymentRepository payments,
            PayeeRepository payees,
            Reservations reservations,
            ToolSwitchRepository switches,
            RiskScoreRepository scores,
            PaymentProvider provider,
            CallerRegistry callers) {
        this.callers = callers;
        this.circuits = circuits;
        this.payments = payments;
        this.payees = payees;
        this.reservations = reservations;
        this.switches = switches;
        this.scores = scores;
        this.provider = provider;
    }

    Object answer(Query<?> query, String caller, String runId) {
        if (query instanceof Lookups.Circuit lookup) {
            return snapshot(circuits.named(lookup.name()));
        } else if (query instanceof Lookups.Tools) {
            return new Lookups.ToolStates(switches.disabledFor(caller));
        } else if (query instanceof Lookups.Payees lookup) {
            return new Lookups.PayeeMatches(
                    lookup.anywhere() ? payees.mentionedIn(lookup.words()) : payees.named(lookup.words()));
        } else if (query instanceof Lookups.Payments lookup) {
            return findPayments(caller, lookup);
        } else if (query instanceof Lookups.Reference lookup) {
            return reservations.holderOf(caller, lookup.reference(), runId);
        } else if (query instanceof Lookups.Allowance lookup) {
            return new Lookups.Standing(
                    reservations.spentToday(
                            caller, PaymentKind.CHARGE, lookup.money().currency()),
                    provider.objectionTo(lookup.money()).orElse(null));
        }
        return scores.last(caller, ((Lookups.Score) query).payee());
    }

    /** The engine reads a circuit only when it wants to call through it, so an open circuit counts a refused call. */
    private static CircuitSnapshot snapshot(Circuit circuit) {
        CircuitSnapshot snapshot = circuit.snapshot();
        if (!snapshot.admitting()) {
            circuit.countRefusal();
        }
        return snapshot;
    }

    private Lookups.PaymentMatches findPayments(String caller, Lookups.Payments lookup) {
        List<String> owners = callers.named(caller).map(Caller::paymentOwners).orElse(List.of());
        try {
            return new Lookups.PaymentMatches(
                    payments.matchingAmong(owners, lookup).stream()
                            .map(Payment::summary)
                            .toList(),
                    false);
        } catch (DataAccessException failure) {
            log.warn("A payment look-up failed: {}", failure.getClass().getSimpleName());
            return new Lookups.PaymentMatches(List.of(), true);
        }
    }
}
