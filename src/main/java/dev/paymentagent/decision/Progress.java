package dev.paymentagent.decision;

import dev.paymentagent.run.PaymentSummary;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Turn;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Ends a run gracefully, saying how far it got. */
final class Progress {

    private Progress() {}

    static Ruling stop(Deliberation run, String reason) {
        return Ruling.stop(reason + " " + summary(run));
    }

    static Ruling outOfTime(Deliberation run) {
        return stop(run, run.trip(Brakes.outOfTime(run.elapsed(), run.thresholds())));
    }

    static Ruling pause(Deliberation run, String reason) {
        return Ruling.pause(reason + " " + summary(run) + " An approver can resume the run with a larger budget.");
    }

    static Optional<List<PaymentSummary>> lastFound(Deliberation run) {
        return run.turns().stream().map(Turn::found).filter(Objects::nonNull).reduce((earlier, later) -> later);
    }

    private static String summary(Deliberation run) {
        return "Nothing was paid. Model turns so far: %d, using %d tokens."
                        .formatted(run.turns().size(), run.spent().tokens())
                + lastFound(run)
                        .map(found -> " Partial answer: " + Answers.describe(found))
                        .orElse("");
    }
}
