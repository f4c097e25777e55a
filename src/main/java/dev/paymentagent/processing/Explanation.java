package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Lookups;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.PaymentSummary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run was decided. Its fields appear directly in the reply that holds it.
 *
 * @param payments the matches, if the text was a question
 * @param totals one for each currency, if the question was about a total
 */
@JsonInclude(NON_NULL)
record Explanation(
        DecidedBy decidedBy,
        @Nullable List<PaymentSummary> payments,
        @Nullable List<Lookups.Sum> totals,
        @Nullable DocumentResponse document,
        @JsonUnwrapped Safeguards safeguards) {

    public static Explanation of(Decision decision) {
        return new Explanation(
                decision.decidedBy(),
                decision.outcome() instanceof Outcome.Answer answer ? answer.payments() : null,
                decision.outcome() instanceof Outcome.Answer answer && answer.totals() != null
                        ? answer.totals().sums()
                        : null,
                DocumentResponse.of(decision),
                Safeguards.of(decision));
    }
}
