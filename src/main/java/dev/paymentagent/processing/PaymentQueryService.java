package dev.paymentagent.processing;

import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.springframework.stereotype.Service;

/** Reads payments for a caller. A payment that the caller may not see is a 404, like one that does not exist. */
@Service
public class PaymentQueryService {

    private final PaymentRepository payments;

    PaymentQueryService(PaymentRepository payments) {
        this.payments = payments;
    }

    public Payment get(Caller caller, String id) {
        return find(id, caller::mayRead);
    }

    /** An approver or an operator may read another caller's payment, but may not refund it. */
    public void requireOwn(Caller caller, String id) {
        find(id, caller.name()::equals);
    }

    public List<Payment> list(PaymentRepository.Filter filter, int limit) {
        return payments.list(filter, limit);
    }

    /** Searches only the caller's own payments. */
    public List<Payment> search(Caller caller, Lookups.Payments criteria) {
        return payments.matching(caller.name(), criteria);
    }

    private Payment find(String id, Predicate<String> allowedOwner) {
        return Optional.of(id)
                .filter(given -> Ids.isId("pay", given))
                .flatMap(payments::find)
                .filter(payment -> allowedOwner.test(payment.terms().caller()))
                .orElseThrow(() -> RefusedException.notFound("payment"));
    }
}
