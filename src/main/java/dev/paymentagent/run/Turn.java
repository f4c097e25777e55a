package dev.paymentagent.run;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One answer of the model, and what came of it.
 *
 * @param estimated whether the server gave no usage, so that {@code spent} is our estimate
 * @param flaw why the output was not accepted, if it was not
 * @param found what the turn's last successful look-up returned
 * @param singleMatch the one payment that a look-up made only of the text's own words found
 */
public record Turn(
        Exchange exchange,
        Budget spent,
        long outputTokens,
        boolean estimated,
        List<Tool> failedTools,
        @Nullable Flaw flaw,
        @Nullable List<PaymentSummary> found,
        @Nullable String singleMatch) {

    /** {@code brake} is {@code output:schema} or {@code output:grounding}. */
    public record Flaw(String brake, String problem) {}
}
