package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.support.ErrorCode;
import java.util.List;

/** Rolls a transaction back when it finds something that changed after the decision. It never leaves this package. */
final class CommitRefusedException extends RuntimeException {

    private final transient Outcome refusal;
    private final transient List<BrakeTrip> trips;

    CommitRefusedException(Outcome refusal) {
        this(refusal, List.of());
    }

    CommitRefusedException(Outcome refusal, List<BrakeTrip> trips) {
        super(refusal.message(), null, false, false);
        this.refusal = refusal;
        this.trips = trips;
    }

    static CommitRefusedException breaking(BrakeTrip rule) {
        return new CommitRefusedException(Outcome.refuse(ErrorCode.POLICY_DENIED, rule.reason()), List.of(rule));
    }

    Outcome refusal() {
        return refusal;
    }

    List<BrakeTrip> trips() {
        return trips;
    }
}
