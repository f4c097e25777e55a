package dev.paymentagent.decision;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.payment.PaymentSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer of the model, and what came of it.
 *
 * @param estimated whether the server gave no usage, so that {@code outputTokens} is our estimate
 * @param flaw why the output was not accepted, if it was not
 * @param found what the turn's last successful look-up returned
 * @param foundByTheText whether every filter of that look-up came from the instruction
 */
public record Turn(
        Exchange exchange,
        long outputTokens,
        boolean estimated,
        List<Tool> failedTools,
        @Nullable Flaw flaw,
        @Nullable List<PaymentSummary> found,
        boolean foundByTheText) {

    /** {@code brake} is {@code output:schema} or {@code output:grounding}. */
    public record Flaw(String brake, String problem) {}
}
