package dev.paymentagent.decision;

import dev.paymentagent.caller.TrustModel;
import dev.paymentagent.payment.PaymentSummary;
import dev.paymentagent.rules.BrakeTrip;
import java.time.ZonedDateTime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What code has found in a request. An instruction, an answer, a document and exact fields all become this, and {@link Resolver}
 * decides on it.
 *
 * @param times when the words say to pay. Empty if they name no day
 * @param earlier the draft of the conversation's previous turn
 */
record Findings(
        Alternatives parts,
        @Nullable Doubt doubt,
        List<ZonedDateTime> times,
        @Nullable Draft earlier) {

    /**
     * A reason to ask.
     *
     * @param question empty if the question should name what is missing
     * @param settledBy the least trust under which the model's reading is paid. Null if it never is
     */
    record Doubt(
            String question,
            Reach reach,
            @Nullable TrustModel settledBy,
            @Nullable BrakeTrip trip) {

        Doubt(String question, Reach reach) {
            this(question, reach, null, null);
        }

        /** Money moves only when a look-up has exactly one match. */
        static Doubt aboutMatches(int matches, String question) {
            Brake brake = matches == 0 ? Brake.NO_MATCH : Brake.SEVERAL_MATCHES;
            return new Doubt(question, Reach.MISSING_FIELDS, null, brake.trip(matches, 1, question));
        }
    }

    /** How much of the order a doubt is about. */
    enum Reach {
        /** An answer that gives the missing fields settles it. */
        MISSING_FIELDS,
        /** The caller must also confirm the order. */
        WHOLE_ORDER,

        /** Code offers no choice of its own either, because paying now is probably not what was meant. */
        NO_CHOICES
    }

    Findings(Alternatives parts, @Nullable Doubt doubt) {
        this(parts, doubt, List.of(), null);
    }

    /** If code has found no charge, the model may pick one that its own search found. The caller must then confirm it. */
    Findings orAmong(List<PaymentSummary> searched) {
        List<Alternatives.Option<PaymentSummary>> all = !parts.payments().isEmpty()
                ? parts.payments()
                : searched.stream()
                        .map(charge -> new Alternatives.Option<>(charge, Alternatives.Support.IF_PROPOSED, ""))
                        .toList();
        return new Findings(
                new Alternatives(
                        parts.kinds(), parts.amounts(), parts.currencies(), parts.payees(), all, parts.shares()),
                doubt,
                times,
                earlier);
    }
}
