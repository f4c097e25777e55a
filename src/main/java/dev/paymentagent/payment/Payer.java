package dev.paymentagent.payment;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A saved payment method and the customer who owns it, as the provider names them.
 *
 * @param paymentMethodType the provider's word for the kind of method, such as {@code sepa_debit}, if it was given
 * @param mandate the provider's id for the customer's permission to debit a bank account, if it was given
 */
// Stored fingerprints hash this record as JSON, so a part that was not given must not appear in it.
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Payer(
        String customer,
        String paymentMethod,
        @Nullable String paymentMethodType,
        @Nullable String mandate) {

    /** Stands for the payer of a charge for which the provider names none. */
    public static final Payer NONE = new Payer("none", "none");

    public static final String TYPE_RULE =
            "must be the provider's word in lower case, such as card, us_bank_account or sepa_debit";

    public static final String TYPE_PATTERN = "^[a-z][a-z0-9_]{0,39}$";

    public Payer(String customer, String paymentMethod) {
        this(customer, paymentMethod, null, null);
    }

    public static boolean isType(String word) {
        return word.matches(TYPE_PATTERN);
    }

    /** Whether both name the same customer and payment method. */
    public boolean sameMethodAs(Payer other) {
        return customer.equals(other.customer) && paymentMethod.equals(other.paymentMethod);
    }
}
