package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.rules.BrakeTrip;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of deciding a run. Money moves afterwards, once, and only if the outcome is {@link Outcome.Pay}.
 *
 * @param order what the request was read as, even if it may not be paid
 * @param trips the brakes that fired
 * @param riskScore the score that a risk agent gave in this run
 * @param resumption the task that would continue a paused run
 * @param question what the caller can answer. It is set for a question, and for a preview that found an order
 * @param invoiceNumber the one that the request's words give
 */
public record Decision(
        @JsonProperty("ruling") Outcome outcome,
        DecidedBy decidedBy,
        @Nullable Order order,
        @JsonProperty("breakers") List<BrakeTrip> trips,
        @Nullable Fallback fallback,
        ModelBudget spent,
        @Nullable RiskScore riskScore,
        @Nullable Task resumption,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Question question,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Document document,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String invoiceNumber) {

    public record RiskScore(@Nullable String payee, BigDecimal score) {}

    /** This decision with another outcome, because the commit was refused. */
    public Decision overruled(Outcome newOutcome, List<BrakeTrip> moreTrips) {
        List<BrakeTrip> allTrips =
                Stream.concat(trips.stream(), moreTrips.stream()).toList();
        return new Decision(
                newOutcome,
                decidedBy,
                order,
                allTrips,
                fallback,
                spent,
                riskScore,
                null,
                question,
                document,
                invoiceNumber);
    }
}
