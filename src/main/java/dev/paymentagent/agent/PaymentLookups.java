package dev.paymentagent.agent;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.database.Where;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Payee;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Answers the queries about the payments that a caller may see. */
@Component
public class PaymentLookups {

    private static final Logger log = LoggerFactory.getLogger(PaymentLookups.class);

    private final PaymentRepository payments;
    private final PaymentSums sums;
    private final CallerRegistry callers;
    private final PayeeRepository payees;
    private final Clock clock;

    public PaymentLookups(
            PaymentRepository payments, PaymentSums sums, CallerRegistry callers, PayeeRepository payees, Clock clock) {
        this.payments = payments;
        this.sums = sums;
        this.callers = callers;
        this.payees = payees;
        this.clock = clock;
    }

    /** The look-up's payee may be any name that the directory knows. An id also finds another caller's charge that this one may refund. */
    public List<Payment> matching(Caller caller, @Nullable CustomerScope scope, Lookups.Payments lookup) {
        List<String> named = lookup.payee() == null
                ? null
                : payees.named(lookup.payee()).stream().map(Payee::id).toList();
        return named != null && named.isEmpty()
                ? List.of()
                : payments
                        .newest(
                                new Where()
                                        .andIn("caller", lookup.paymentId() == null ? caller.paymentOwners() : null)
                                        .andIn("customer", scope == null ? null : scope.ids())
                                        .andStatus(
                                                "status",
                                                lookup.status() == null ? null : EnumNames.of(lookup.status()))
                                        .and("id = ?", lookup.paymentId())
                                        .and("kind = ?", lookup.kind())
                                        .and("reference_hash = ?", Labels.hashOf(lookup.reference()))
                                        .andIn("payee", named),
                                lookup.limit())
                        .stream()
                        .filter(payment -> payment.isWithinReachOf(caller, clock.instant()))
                        .toList();
    }

    Lookups.PaymentMatches find(AgentRequest request, Lookups.Payments lookup) {
        try {
            return new Lookups.PaymentMatches(
                    callers.named(request.caller()).stream()
                            .flatMap(caller -> matching(caller, request.scope(), lookup).stream())
                            .map(Payment::summary)
                            .toList(),
                    false);
        } catch (DataAccessException failure) {
            log.warn("A payment look-up failed: {}", failure.getClass().getSimpleName());
            return new Lookups.PaymentMatches(List.of(), true);
        }
    }

    /** @param paymentId null for a paused run, whose customer is not known here */
    boolean isVisibleIn(@Nullable CustomerScope scope, @Nullable String paymentId) {
        return scope == null
                || (paymentId != null
                        && scope.includes(payments.get(paymentId).terms().payer()));
    }

    /** Only the caller's own payments count, and not those that it may refund for others. */
    Lookups.Sums total(String caller, Lookups.Totals lookup) {
        return sums.of(caller, lookup);
    }
}
