package dev.paymentagent.decision;

import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Trip;
import java.util.List;

/** The brake on look-ups: money moves only on exactly one match. */
final class Retrieval {

    private static final String BRAKE = "retrieval:coverage";

    private Retrieval() {}

    static Ruling ask(Deliberation run, List<?> matches, String question) {
        String trigger = matches.isEmpty() ? "no_match" : "conflicting_matches";
        return Ruling.clarify(run.trip(Trip.of(BRAKE, trigger, matches.size(), 1, Trip.Action.ESCALATE, question)));
    }

    /** "None" is a true answer to a question, but the words may simply have missed. */
    static void noteEmptyAnswer(Deliberation run) {
        String reason = "Nothing matched. Do you have the payment's id or reference?";
        run.trip(Trip.of(BRAKE, "no_match", 0, 1, Trip.Action.CONTINUE, reason));
    }
}
