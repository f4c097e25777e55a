package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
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
    private final Clock clock;

    PaymentQueryService(PaymentRepository payments, PaymentFinder finder, Clock clock) {
        this.payments = payments;
        this.finder = finder;
        this.clock = clock;
    }

    public Payment get(Caller caller, String id) {
        return find(
                caller,
                id,
                payment ->
                        caller.mayRead(payment.terms().caller()) || payment.isWithinReachOf(caller, clock.instant()));
    }

    /** An approver or an operator may read another caller's payment, but that does not let it refund one. */
    void requireRefundable(Caller caller, String id) {
        find(caller, id, payment -> payment.isWithinReachOf(caller, clock.instant()));
    }

    /** A client's list has its own payments, and those of the callers that it refunds for. */
    public List<Payment> list(Caller caller, PaymentFilter filter, @Nullable String before, int limit) {
        CustomerScope scope = caller.scope();
        return finder.list(filter, caller.readablePaymentOwners(), scope == null ? null : scope.ids(), before, limit);
    }

    private Payment find(Caller caller, String id, Predicate<Payment> allowed) {
        return Optional.of(id)
                .filter(given -> Ids.isId("pay", given))
                .flatMap(payments::find)
                .filter(payment -> allowed.test(payment)
                        && caller.mayActFor(payment.terms().payer()))
                .orElseThrow(() -> RefusedException.notFound("payment"));
    }
}
