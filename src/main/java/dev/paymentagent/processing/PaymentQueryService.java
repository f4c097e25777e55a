package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Reads payments for a caller. A payment that the caller may not see is a 404, like one that does not exist. */
@Service
public class PaymentQueryService {

    private final PaymentRepository payments;
    private final PaymentFinder finder;

    PaymentQueryService(PaymentRepository payments, PaymentFinder finder) {
        this.payments = payments;
        this.finder = finder;
    }

    public Payment get(Caller caller, String id) {
        return find(id, caller::maySeePaymentsOf);
    }

    /** An approver or an operator may read another caller's payment, but that does not let it refund one. */
    void requireRefundable(Caller caller, String id) {
        find(id, caller.paymentOwners()::contains);
    }

    /** A client's list has its own payments, and those of the callers that it refunds for. */
    public List<Payment> list(Caller caller, PaymentFilter filter, @Nullable String before, int limit) {
        return finder.list(filter, caller.readablePaymentOwners(), before, limit);
    }

    private Payment find(String id, Predicate<String> allowedOwner) {
        return Optional.of(id)
                .filter(given -> Ids.isId("pay", given))
                .flatMap(payments::find)
                .filter(payment -> allowedOwner.test(payment.terms().caller()))
                .orElseThrow(() -> RefusedException.notFound("payment"));
    }
}
