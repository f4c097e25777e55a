package dev.paymentagent.payment;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * A saved payment method and the customer who owns it, as the provider names them.
 *
 * @param paymentMethodType the provider's word for the kind of method, such as {@code sepa_debit}, if it was given
 * @param mandate the provider's id for the customer's permission to debit a bank account, if it was given
 * @param customerName as the provider had it, if it was asked
 */
// Stored fingerprints hash this record as JSON, so a part that was not given must not appear in it.
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Payer(
        String customer,
        String paymentMethod,
        @Nullable String paymentMethodType,
        @Nullable String mandate,
        @Nullable String customerName) {

    /** Stands for the payer of a charge for which the provider names none. */
    public static final Payer NONE = new Payer("none", "none");

    public static final String TYPE_RULE =
            "must be the provider's word in lower case, such as card, us_bank_account or sepa_debit";

    public static final String TYPE_PATTERN = "^[a-z][a-z0-9_]{0,39}$";

    public Payer {
        customerName = Labels.oneLine(customerName);
    }

    public Payer(String customer, String paymentMethod, @Nullable String paymentMethodType, @Nullable String mandate) {
        this(customer, paymentMethod, paymentMethodType, mandate, null);
    }

    public Payer(String customer, String paymentMethod) {
        this(customer, paymentMethod, null, null);
    }

    /** The payer of a charge that was made elsewhere, and that may name no customer or no payment method. */
    public static Payer of(@Nullable String customer, @Nullable String paymentMethod, @Nullable String customerName) {
        return new Payer(
                requireNonNullElse(customer, NONE.customer),
                requireNonNullElse(paymentMethod, NONE.paymentMethod),
                null,
                null,
                customerName);
    }

    /** The company itself, when it pays from its bank account. */
    public static Payer ofCompany(BankAccount account) {
        return new Payer(NONE.customer, account.iban());
    }

    public static boolean isType(String word) {
        return word.matches(TYPE_PATTERN);
    }

    /** Whether both name the same customer and payment method. */
    public boolean sameMethodAs(Payer other) {
        return customer.equals(other.customer) && paymentMethod.equals(other.paymentMethod);
    }
}
