package dev.paymentagent.agent.api;

import dev.paymentagent.payment.DecidedBy;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The value that deciding ends in. Money moves afterwards, once, and only for a ruling of PAY.
 *
 * @param order what the request was read as, even if it may not be paid
 * @param riskScore the score that a risk agent gave in this run
 * @param resumption for a pause, the task that would carry on
 */
public record Decision(
        Outcome ruling,
        DecidedBy decidedBy,
        @Nullable Order order,
        List<BrakeTrip> breakers,
        @Nullable Fallback fallback,
        Budget spent,
        @Nullable RiskScore riskScore,
        @Nullable Task resumption) {

    public record RiskScore(@Nullable String payee, BigDecimal score) {}

    /** This decision, after the commit found what deciding could not know. */
    public Decision overruled(Outcome newRuling, List<BrakeTrip> moreTrips) {
        List<BrakeTrip> trips =
                Stream.concat(breakers.stream(), moreTrips.stream()).toList();
        return new Decision(newRuling, decidedBy, order, trips, fallback, spent, riskScore, null);
    }
}
