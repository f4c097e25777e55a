package dev.paymentagent.payee;

import dev.paymentagent.payment.ApplicationFee;
import dev.paymentagent.payment.Payee;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a payee that an edit may leave out. A null part stays as it is, so that a program which does not know of it
 * cannot erase it.
 *
 * @param applicationFee a fee of nothing removes the payee's fee
 */
public record PayeeExtras(
        @Nullable List<String> identifiers,
        @Nullable Boolean onBehalfOf,
        @Nullable ApplicationFee applicationFee) {

    public static final PayeeExtras UNCHANGED = new PayeeExtras(null, null, null);

    Payee applyTo(Payee given, Payee earlier) {
        ApplicationFee fee = applicationFee != null ? applicationFee : earlier.applicationFee();
        return new Payee(
                given.id(),
                given.name(),
                given.aliases(),
                given.account(),
                identifiers != null ? identifiers : earlier.identifiers(),
                onBehalfOf != null ? onBehalfOf : earlier.onBehalfOf(),
                fee == null || (fee.percent().signum() == 0 && fee.fixed().isEmpty()) ? null : fee);
    }
}
