package dev.paymentagent.agent;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.database.Where;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Payee;
import java.util.List;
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

    public PaymentLookups(
            PaymentRepository payments, PaymentSums sums, CallerRegistry callers, PayeeRepository payees) {
        this.payments = payments;
        this.sums = sums;
        this.callers = callers;
        this.payees = payees;
    }

    /** The look-up's payee may be any name that the directory knows. */
    public List<Payment> matching(List<String> owners, Lookups.Payments lookup) {
        List<String> named = lookup.payee() == null
                ? null
                : payees.named(lookup.payee()).stream().map(Payee::id).toList();
        return owners.isEmpty() || (named != null && named.isEmpty())
                ? List.of()
                : payments.newest(
                        new Where()
                                .andIn("caller", owners)
                                .andStatus("status", lookup.status() == null ? null : EnumNames.of(lookup.status()))
                                .and("id = ?", lookup.paymentId())
                                .and("kind = ?", lookup.kind())
                                .and("reference_hash = ?", Labels.hashOf(lookup.reference()))
                                .andIn("payee", named),
                        lookup.limit());
    }

    Lookups.PaymentMatches find(String caller, Lookups.Payments lookup) {
        try {
            return new Lookups.PaymentMatches(
                    matching(ownersFor(caller), lookup).stream()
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
