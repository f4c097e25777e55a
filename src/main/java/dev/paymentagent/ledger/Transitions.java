package dev.paymentagent.ledger;

import static dev.paymentagent.payment.PaymentStatus.AWAITING_APPROVAL;
import static dev.paymentagent.payment.PaymentStatus.CANCELLED;
import static dev.paymentagent.payment.PaymentStatus.DECLINED;
import static dev.paymentagent.payment.PaymentStatus.FAILED;
import static dev.paymentagent.payment.PaymentStatus.PENDING;
import static dev.paymentagent.payment.PaymentStatus.SCHEDULED;
import static dev.paymentagent.payment.PaymentStatus.SUCCEEDED;

import dev.paymentagent.payment.PaymentStatus;
import java.util.Map;
import java.util.Set;

/** The legal changes of a payment's status. A final status changes only when the provider's records contradict it. */
final class Transitions {

    private static final Map<PaymentStatus, Set<PaymentStatus>> LEGAL = Map.of(
            AWAITING_APPROVAL, Set.of(PENDING, SCHEDULED, CANCELLED),
            SCHEDULED, Set.of(PENDING, AWAITING_APPROVAL, FAILED, CANCELLED),
            PENDING, Set.of(SUCCEEDED, DECLINED, FAILED, CANCELLED, AWAITING_APPROVAL, SCHEDULED),
            SUCCEEDED, Set.of(DECLINED, FAILED),
            DECLINED, Set.of(SUCCEEDED, PENDING),
            FAILED, Set.of(SUCCEEDED, PENDING),
            CANCELLED, Set.of(SUCCEEDED, PENDING));

    private Transitions() {}

    /** After a restore, the bank may have paid a payment that still waits here. */
    static boolean isLegal(Payment payment, PaymentStatus next) {
        return LEGAL.getOrDefault(payment.status(), Set.of()).contains(next)
                || (payment.terms().byBank() && payment.waiting() && (next == SUCCEEDED || next == FAILED));
    }

    static void requireLegal(Payment payment, PaymentStatus next) {
        if (!isLegal(payment, next)) {
            throw new IllegalStateException(
                    "Payment " + payment.id() + " cannot go from " + payment.status() + " to " + next);
        }
    }
}
