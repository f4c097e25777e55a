package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Outcome;
import java.util.List;

/** The brake on look-ups: money moves only on exactly one match. */
final class RetrievalBrake {

    private static final String BRAKE = "retrieval:coverage";

    private RetrievalBrake() {}

    static Outcome ask(RunContext run, List<?> matches, String question) {
        String trigger = matches.isEmpty() ? "no_match" : "conflicting_matches";
        return Outcome.clarify(
                run.trip(BrakeTrip.of(BRAKE, trigger, matches.size(), 1, BrakeTrip.Action.ESCALATE, question)));
    }

    /** "None" is a true answer to a question, but the words may simply have missed. */
    static void noteEmptyAnswer(RunContext run) {
        String reason = "Nothing matched. Do you have the payment's id or reference?";
        run.trip(BrakeTrip.of(BRAKE, "no_match", 0, 1, BrakeTrip.Action.CONTINUE, reason));
    }
}
