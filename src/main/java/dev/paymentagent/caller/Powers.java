package dev.paymentagent.caller;

import java.time.Duration;
import java.time.Instant;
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
 * @param checkoutRefunds how old a charge that was made elsewhere may be, for it to find and refund that charge. Zero if it may not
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
        TrustModel trustModel,
        Duration checkoutRefunds) {

    private static final Duration OLDEST_CHARGE = Duration.ofDays(3650);

    /** The powers of the sandbox's local user. */
    public static final Powers UNRESTRICTED = new Powers(
            Set.copyOf(Tool.usual()),
            PayeeScope.ALL,
            false,
            List.of(),
            false,
            false,
            true,
            Duration.ZERO,
            null,
            Map.of(),
            TrustModel.UNOPPOSED,
            OLDEST_CHARGE);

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
            TrustModel.NONE,
            Duration.ZERO);

    public static final String ONLY_FIELDS =
            "This caller may send only exact fields, such as amount, currency and payee. It may send no instruction, no document and no answer in words.";

    static final String WINDOW_RULE =
            "must be an ISO 8601 duration from PT1S to P366D, such as PT24H. PT0S turns it off";

    static final String AGE_RULE = "must be an ISO 8601 duration from PT1S to P3650D, such as P90D. PT0S turns it off";

    static boolean isAge(Duration age) {
        return age.isZero() || (age.toSeconds() >= 1 && age.compareTo(OLDEST_CHARGE) <= 0);
    }

    public boolean refundsCheckout() {
        return !checkoutRefunds.isZero();
    }

    /** Whether a charge that was made elsewhere is new enough. */
    public boolean reaches(Instant chargedAt, Instant now) {
        return refundsCheckout() && !chargedAt.isBefore(now.minus(checkoutRefunds));
    }

    static boolean isWindow(Duration window) {
        return window.isZero() || (window.toSeconds() >= 1 && window.compareTo(Duration.ofDays(366)) <= 0);
    }

    /** A model can always ask a question, because that is its way to decline an unclear order. */
    public boolean mayUse(Tool tool) {
        return tool == Tool.ASK_USER || tools.contains(tool) || (tool == Tool.FIND_CHARGES && refundsCheckout());
    }
}
