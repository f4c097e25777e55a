package dev.paymentagent.agent;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentSums;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;

/** Answers the queries about the payments that a caller may see. */
@Component
class PaymentLookups {

    private static final Logger log = LoggerFactory.getLogger(PaymentLookups.class);

    private final PaymentRepository payments;
    private final PaymentSums sums;
    private final CallerRegistry callers;

    PaymentLookups(PaymentRepository payments, PaymentSums sums, CallerRegistry callers) {
        this.payments = payments;
        this.sums = sums;
        this.callers = callers;
    }

    Lookups.PaymentMatches find(String caller, Lookups.Payments lookup) {
        try {
            return new Lookups.PaymentMatches(
                    payments.matchingAmong(ownersFor(caller), lookup).stream()
                            .map(Payment::summary)
                            .toList(),
                    false);
        } catch (DataAccessException failure) {
            log.warn("A payment look-up failed: {}", failure.getClass().getSimpleName());
            return new Lookups.PaymentMatches(List.of(), true);
        }
    }

    /** Only the caller's own payments count, and not those that it may refund for others. */
    Lookups.Sums total(String caller, Lookups.Totals lookup) {
        return sums.of(caller, lookup);
    }

    private List<String> ownersFor(String caller) {
        return callers.named(caller).map(Caller::paymentOwners).orElse(List.of());
    }
}
