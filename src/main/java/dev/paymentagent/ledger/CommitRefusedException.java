package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.support.ErrorCode;
import java.util.List;

/** Rolls a commit back, because it found what deciding could not know: a racing request got there first. */
public final class CommitRefusedException extends RuntimeException {

    private final transient Outcome ruling;
    private final transient List<BrakeTrip> trips;

    CommitRefusedException(Outcome ruling, BrakeTrip... trips) {
        super(ruling.message(), null, false, false);
        this.ruling = ruling;
        this.trips = List.of(trips);
    }

    static CommitRefusedException by(BrakeTrip rule) {
        return new CommitRefusedException(Outcome.refuse(ErrorCode.POLICY_DENIED, rule.reason()), rule);
    }

    static CommitRefusedException keyTaken() {
        return new CommitRefusedException(
                Outcome.refuse(ErrorCode.IN_PROGRESS, "Another copy of this request took its key first."));
    }

    public Outcome ruling() {
        return ruling;
    }

    public List<BrakeTrip> trips() {
        return trips;
    }
}
