package dev.paymentagent.cashier;

import dev.paymentagent.run.Code;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Trip;
import java.util.List;

/** Rolls a commit back, because it found what deciding could not know: a racing request got there first. */
final class Overruled extends RuntimeException {

    private final transient Ruling ruling;
    private final transient List<Trip> trips;

    Overruled(Ruling ruling, Trip... trips) {
        super(ruling.message(), null, false, false);
        this.ruling = ruling;
        this.trips = List.of(trips);
    }

    static Overruled by(Trip rule) {
        return new Overruled(Ruling.refuse(Code.POLICY_DENIED, rule.reason()), rule);
    }

    static Overruled keyTaken() {
        return new Overruled(Ruling.refuse(Code.IN_PROGRESS, "Another copy of this request took its key first."));
    }

    Ruling ruling() {
        return ruling;
    }

    List<Trip> trips() {
        return trips;
    }
}
