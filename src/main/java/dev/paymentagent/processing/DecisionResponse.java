package dev.paymentagent.processing;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Order;
import java.math.BigDecimal;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * What a request was read as, and what was decided. Its fields appear directly in a preview and in a run.
 *
 * @param order null if no order was read
 */
record DecisionResponse(
        String message,
        @Nullable OrderResponse order,
        @JsonUnwrapped Explanation explanation) {

    public record OrderResponse(
            BigDecimal amount, Currency currency, @Nullable String payee) {}

    public static DecisionResponse of(Decision decision) {
        Order order = decision.order();
        return new DecisionResponse(
                decision.outcome().message(),
                order == null
                        ? null
                        : new OrderResponse(
                                order.money().amount(), order.money().currency(), order.payee()),
                Explanation.of(decision));
    }
}
