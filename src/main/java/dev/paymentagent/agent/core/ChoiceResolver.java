package dev.paymentagent.agent.core;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.support.ErrorCode;

/** Turns an order that the caller was shown into a proposal. Nothing is read again. */
public final class ChoiceResolver {

    public static final Outcome PAYEE_CHANGED = Outcome.refuse(
            ErrorCode.WRONG_STATE,
            "The payee or its account has changed since this order was shown. No money moved. Send the request again.");

    private ChoiceResolver() {}

    static Outcome resolve(RunContext run, Intent shown) {
        if (shown instanceof Intent.Refund refund) {
            return RefundResolver.ofPayment(
                    run,
                    refund.paymentId(),
                    new Amount(refund.money().amount(), refund.money().currency()));
        }
        run.setOrder(new Order(shown.money(), shown.payeeId()));
        Payee then = shown.payee();
        if (then == null) {
            return Outcome.pay(shown);
        }
        return run.payeeWithId(then.id())
                .filter(now -> isSame(now, then))
                .<Outcome>map(now -> Outcome.pay(new Intent.Charge(shown.money(), now)))
                .orElse(PAYEE_CHANGED);
    }

    static boolean hasChanged(RunContext run, Payee shown) {
        return run.payeeWithId(shown.id()).filter(now -> isSame(now, shown)).isEmpty();
    }

    private static boolean isSame(Payee now, Payee then) {
        return now.account().equals(then.account()) && now.name().equals(then.name());
    }
}
