package dev.paymentagent.payment;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks the provider to record or to do with a payment.
 *
 * @param keepsTransfer whether the merchant pays a refund, and takes nothing back from the charge's payee
 */
public record ProviderOptions(
        Map<String, String> metadata, @Nullable RefundReason reason, boolean keepsTransfer) {

    public static final ProviderOptions NONE = new ProviderOptions(Map.of(), null, false);

    public enum RefundReason {
        DUPLICATE,
        REQUESTED_BY_CUSTOMER,
        /** Stripe then blocks the card and the e-mail address. */
        FRAUDULENT
    }

    public ProviderOptions {
        metadata = Collections.unmodifiableMap(new TreeMap<>(metadata));
    }
}
