package dev.paymentagent.payment;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A paid charge, with what a person needs in order to recognise it.
 *
 * @param entry its payer's customer is {@link Customer#guestId} for a guest
 * @param refundable what refunds and disputes have left of it
 * @param order the merchant's order number. Several charges may have the same one
 */
public record ProviderCharge(
        ProviderEntry entry,
        Money refundable,
        @Nullable String description,
        @Nullable String order) {

    /**
     * Asks for the charges of these customers and this guest, or else for those of an order. Other charges may be returned
     * too, since the service filters them.
     */
    public record Search(
            List<String> customers,
            @Nullable String guestEmail,
            @Nullable String order) {}

    /** @param more whether older charges were left out */
    public record Matches(List<ProviderCharge> charges, boolean more) {

        public static final Matches NONE = new Matches(List.of(), false);
    }

    public ProviderCharge {
        description = Labels.oneLine(description);
        order = Labels.oneLine(order);
    }

    /** For a charge of which nothing more is known. */
    public static ProviderCharge of(ProviderEntry entry) {
        return new ProviderCharge(entry, entry.money(), null, null);
    }

    public Payer payer() {
        return requireNonNullElse(entry.payer(), Payer.NONE);
    }
}
