package dev.paymentagent.payment;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import jakarta.validation.constraints.AssertTrue;
import org.jspecify.annotations.Nullable;

/** The fields by which a request or a caller names a payer, and the rules for sending them together. */
@JsonAutoDetect(isGetterVisibility = JsonAutoDetect.Visibility.NONE)
public interface PayerFields {

    @Nullable
    String customer();

    @Nullable
    String paymentMethod();

    @Nullable
    String paymentMethodType();

    @Nullable
    String mandate();

    /** Null if no payer is named. */
    default @Nullable Payer payer() {
        String customer = customer();
        String method = paymentMethod();
        return customer == null || method == null ? null : new Payer(customer, method, paymentMethodType(), mandate());
    }

    @AssertTrue(message = "payment_method needs customer")
    default boolean isPayerWhole() {
        return customer() != null || paymentMethod() == null;
    }

    @AssertTrue(message = "payment_method_type and mandate need customer and payment_method")
    default boolean isPayerGivenWithItsDetails() {
        return paymentMethod() != null || (paymentMethodType() == null && mandate() == null);
    }
}
