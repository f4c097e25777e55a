package dev.paymentagent.payment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What one call to a provider established.
 *
 * @param code a short machine code such as {@code insufficient_funds} or {@code timeout}; never the provider's prose
 * @param error present when the provider found fault with our request or our key
 */
public record ProviderAnswer(
        Kind kind,
        @Nullable String providerId,
        @Nullable String code,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ProviderError error) {

    /** The code of a call that ran out of time because the provider is limiting our rate. That is not an outage. */
    public static final String RATE_LIMITED = "rate_limited";

    /** The code of a PROCESSING answer when the provider holds the request for approval, and will then carry it out by itself. */
    public static final String APPROVAL_REQUIRED = "approval_required";

    private static final Pattern CODE = Pattern.compile("[a-z0-9_]{1,64}");

    public enum Kind {
        /** The money moved. */
        PAID,
        /** The provider is still working on it. */
        PROCESSING,
        /** It exists and is unpaid, but could still be paid. Carries the decline code if a confirm was declined. */
        OPEN,
        /** It is unpaid and can never be paid. Carries the decline code if there was one. */
        CLOSED,
        /** The provider found this call invalid and did nothing with it. */
        REJECTED,
        /** A look-up found no such movement. A request still in transit could yet create it. */
        MISSING,
        /** This call failed and certainly moved nothing. */
        UNAVAILABLE,
        /** This call may have moved money: a timeout, a 5xx or an unreadable reply. */
        UNKNOWN
    }

    public ProviderAnswer {
        if (code != null && !CODE.matcher(code).matches()) {
            code = "unrecognised_code";
        }
    }

    public ProviderAnswer(Kind kind, @Nullable String providerId, @Nullable String code) {
        this(kind, providerId, code, null);
    }

    public static ProviderAnswer of(Kind kind, @Nullable String providerId) {
        return new ProviderAnswer(kind, providerId, null);
    }

    public static ProviderAnswer failure(Kind kind, String code) {
        return new ProviderAnswer(kind, null, code);
    }

    public ProviderAnswer withKind(Kind newKind) {
        return new ProviderAnswer(newKind, providerId, code, error);
    }

    /** Whether the service answered, which is a different question from whether money moved. */
    public boolean healthy() {
        return kind != Kind.UNAVAILABLE && kind != Kind.UNKNOWN;
    }

    /** Whether the provider has the payment and is working on it. With any other code, PROCESSING only means that it is busy. */
    public boolean stillWorking() {
        return (kind == Kind.PROCESSING && code == null) || awaitsApproval();
    }

    /** Whether the provider holds the request until one of its own users approves it. It must not be sent again. */
    public boolean awaitsApproval() {
        return kind == Kind.PROCESSING && APPROVAL_REQUIRED.equals(code);
    }

    /** Whether the provider answered with a server error, which it may repeat for every request with the same key. */
    public boolean serverError() {
        return code != null && code.startsWith("http_5");
    }
}
