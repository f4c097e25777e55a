package dev.paymentagent.agent;

import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.PayeeScope;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.Query;
import dev.paymentagent.ledger.ReferenceRepository;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.run.RiskScoreRepository;
import java.time.Clock;
import java.time.LocalDate;
import java.util.List;
import org.springframework.stereotype.Component;

/** Answers the decision engine's queries about the service's own state. Every query is about one caller. */
@Component
class LookupService {

    private final CircuitRegistry circuits;
    private final PaymentLookups payments;
    private final PayeeRepository payees;
    private final CallerRegistry callers;
    private final RiskScoreRepository scores;
    private final PaymentProvider provider;
    private final CompanyCalendar calendar;
    private final Clock clock;
    private final ReferenceRepository references;
    private final BudgetMeter budgets;
    private final ChargeLookups charges;

    LookupService(
            CircuitRegistry circuits,
            PaymentLookups payments,
            PayeeRepository payees,
            CallerRegistry callers,
            RiskScoreRepository scores,
            PaymentProvider provider,
            CompanyCalendar calendar,
            Clock clock,
            ReferenceRepository references,
            BudgetMeter budgets,
            ChargeLookups charges) {
        this.circuits = circuits;
        this.payments = payments;
        this.payees = payees;
        this.callers = callers;
        this.scores = scores;
        this.provider = provider;
        this.calendar = calendar;
        this.clock = clock;
        this.references = references;
        this.budgets = budgets;
        this.charges = charges;
    }

    Object answer(Query<?> query, AgentRequest request, String runId) {
        String caller = request.caller();
        if (query instanceof Lookups.Circuit lookup) {
            return snapshot(circuits.named(lookup.name()));
        } else if (query instanceof Lookups.Tools) {
            return new Lookups.ToolStates(callers.current().switches().disabledFor(caller));
        } else if (query instanceof Lookups.Payees lookup) {
            List<Payee> found = lookup.anywhere() ? payees.mentionedIn(lookup.words()) : payees.named(lookup.words());
            PayeeScope scope = payeesOf(caller);
            return new Lookups.PayeeMatches(
                    found.stream().filter(payee -> scope.includes(payee.id())).toList());
        } else if (query instanceof Lookups.AnyPayee) {
            return new Lookups.Presence(
                    !payees.search(payeesOf(caller), null, null, 1).isEmpty());
        } else if (query instanceof Lookups.Payments lookup) {
            return payments.find(request, lookup);
        } else if (query instanceof Lookups.Charges lookup) {
            return new Lookups.PaymentMatches(charges.find(request, lookup), false);
        } else if (query instanceof Lookups.Totals lookup) {
            return payments.total(caller, lookup);
        } else if (query instanceof Lookups.Reference lookup) {
            return references
                    .holder(caller, Sha256.of(lookup.reference()), runId)
                    .map(holder -> payments.isVisibleIn(request.scope(), holder.paymentId())
                            ? new Lookups.ReferenceHolder(holder.runId(), holder.paymentId())
                            : Lookups.ReferenceHolder.HIDDEN)
                    .orElse(new Lookups.ReferenceHolder(null, null));
        } else if (query instanceof Lookups.Allowance lookup) {
            return new Lookups.Standing(
                    budgets.dailyTotal(
                            caller, PaymentKind.CHARGE, lookup.money().currency(), clock.instant()),
                    provider.objectionTo(lookup.money()).orElse(null));
        } else if (query instanceof Lookups.Today) {
            return new Lookups.LocalDay(
                    LocalDate.ofInstant(clock.instant(), calendar.zoneOfOrders()),
                    calendar.zoneOfOrders().getId());
        }
        return scores.last(caller, ((Lookups.Score) query).payee());
    }

    /** A payee that the caller may not pay is unknown to it. */
    private PayeeScope payeesOf(String caller) {
        return callers.named(caller).map(known -> known.powers().payees()).orElse(PayeeScope.NONE);
    }

    /** The engine reads a circuit only when it wants to call through it, so an open circuit counts a refused call. */
    private static CircuitSnapshot snapshot(Circuit circuit) {
        CircuitSnapshot snapshot = circuit.snapshot();
        if (!snapshot.admitting()) {
            circuit.countRefusal();
        }
        return snapshot;
    }
}
