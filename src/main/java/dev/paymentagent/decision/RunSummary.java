package dev.paymentagent.decision;

import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.rules.BrakeTrip;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Builds the outcome of a run that a brake has ended. Its message says how far the run got. */
final class RunSummary {

    private RunSummary() {}

    static Outcome stop(RunContext run, String reason) {
        return new Outcome.Stop(reason + " " + summary(run));
    }

    static Outcome outOfTime(RunContext run) {
        BrakeTrip trip = Brakes.outOfTime(run);
        run.trip(trip);
        return stop(run, trip.reason());
    }

    static Outcome pause(RunContext run, String reason) {
        return new Outcome.Pause(reason + " " + summary(run) + " An approver can resume the run with a larger budget.");
    }

    static Optional<List<PaymentSummary>> lastFound(RunContext run) {
        return run.turns().stream().map(Turn::found).filter(Objects::nonNull).reduce((earlier, later) -> later);
    }

    private static String summary(RunContext run) {
        return "Nothing was paid. Model turns so far: %d, using %d tokens."
                        .formatted(run.turns().size(), run.spent().tokens())
                + lastFound(run)
                        .map(found -> " Partial answer: " + PaymentAnswers.describe(run, found))
                        .orElse("");
    }
}
