package dev.paymentagent.caller;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a caller may do with money.
 *
 * @param requirePayee whether it is forbidden to pay the merchant
 * @param refundsFor the other callers whose payments it may read and refund
 * @param limitRefunds whether its refunds are held to its limits for one payment and for one day
 * @param namePayer whether it may choose who is charged
 * @param instructions whether it may send words and documents, as well as exact fields
 * @param duplicateWindow how long after a payment a similar one is held for a person. Zero if none is held
 * @param currencies null if it may use every currency that has limits, its own or the defaults
 */
public record Powers(
        Set<Tool> tools,
        PayeeScope payees,
        boolean requirePayee,
        List<String> refundsFor,
        boolean limitRefunds,
        boolean namePayer,
        boolean instructions,
        Duration duplicateWindow,
        @Nullable Set<String> currencies,
        Map<String, LimitSettings> limits,
        TrustModel trustModel) {

    /** The powers of the sandbox's local user. */
    public static final Powers UNRESTRICTED = new Powers(
            Set.of(Tool.values()),
            PayeeScope.ALL,
            false,
            List.of(),
            false,
            false,
            true,
            Duration.ZERO,
            null,
            Map.of(),
            TrustModel.UNOPPOSED);

    /** The powers of a person whose only roles come from single sign-on. */
    static final Powers NONE = new Powers(
            Set.of(),
            PayeeScope.NONE,
            true,
            List.of(),
            true,
            false,
            false,
            Duration.ZERO,
            Set.of(),
            Map.of(),
            TrustModel.NONE);

    public static final String ONLY_FIELDS =
            "This caller may send only exact fields, such as amount, currency and payee. It may send no instruction, no document and no answer in words.";

    static final String WINDOW_RULE =
            "must be an ISO 8601 duration from PT1S to P366D, such as PT24H. PT0S turns it off";

    static boolean isWindow(Duration window) {
        return window.isZero() || (window.toSeconds() >= 1 && window.compareTo(Duration.ofDays(366)) <= 0);
    }

    /** A model can always ask a question, because that is its way to decline an unclear order. */
    public boolean mayUse(Tool tool) {
        return tool == Tool.ASK_USER || tools.contains(tool);
    }
}
