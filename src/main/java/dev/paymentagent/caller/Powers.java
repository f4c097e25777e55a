package dev.paymentagent.caller;

import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.TrustModel;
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
 * @param namePayer whether it may name the payer over MCP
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
        Duration duplicateWindow,
        @Nullable Set<String> currencies,
        Map<String, LimitSettings> limits,
        TrustModel trustModel) {

    /** The powers of a caller whose settings name none. */
    public static final Powers UNRESTRICTED = new Powers(
            Set.of(Tool.values()),
            PayeeScope.ALL,
            false,
            List.of(),
            false,
            false,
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
            Duration.ZERO,
            Set.of(),
            Map.of(),
            TrustModel.NONE);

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
