package dev.paymentagent.payment;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A provider's complaint about a request of ours, as opposed to a decline of the customer's payment. It holds only
 * machine words. The provider's prose is left out, because it can quote a key and would reach other agents' models.
 *
 * @param param the parameter that the provider objected to
 * @param requestId finds the request, and the provider's own explanation, in the provider's logs
 */
public record ProviderError(
        String type,
        @Nullable String code,
        @Nullable String param,
        @Nullable String requestId) {

    public static final String INVALID_REQUEST = "invalid_request_error";

    private static final Pattern MACHINE_WORD = Pattern.compile("[\\w.\\[\\]-]{1,100}");

    public ProviderError {
        type = requireNonNullElse(machineWord(type), "unrecognised_type");
        code = machineWord(code);
        param = machineWord(param);
        requestId = machineWord(requestId);
    }

    /** Why the request was rejected, in our own words and with no full stop. */
    public String reason() {
        String subject = param == null ? "the request" : param;
        return switch (requireNonNullElse(code, "")) {
            case "resource_missing" -> subject + " names something that this account does not have";
            case "amount_too_small" -> "the amount is below its minimum";
            case "amount_too_large" -> "the amount is above its maximum";
            case "charge_already_refunded" -> "the charge has already been refunded in full";
            case "charge_disputed" -> "the charge is disputed";
            default -> "it found " + subject + " invalid" + (code == null ? "" : " (" + code + ")");
        };
    }

    /** Whether a sound request met a dispute or a refund that we had not heard of. */
    public boolean reportsChangedCharge() {
        return "charge_disputed".equals(code) || "charge_already_refunded".equals(code);
    }

    private static @Nullable String machineWord(@Nullable String text) {
        return text != null && MACHINE_WORD.matcher(text).matches() ? text : null;
    }
}
