package dev.paymentagent.decision;

import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.json.EnumNames;
import java.util.Arrays;

/**
 * Something that the decision engine asks of the outside. Queries and their answers are plain values, so that both can
 * be recorded.
 *
 * @param <A> the type of the answer
 */
public sealed interface Query<A> permits ModelCall, AgentCall, Lookups.Lookup {

    /** Every kind of query. A constant's name is the type of the run event that records the query with its answer. */
    enum Kind {
        MODEL_CALL(ModelCall.class, ModelReply.class),
        AGENT_CALL(AgentCall.class, AgentReply.class),
        CIRCUIT_SNAPSHOT(Lookups.Circuit.class, CircuitSnapshot.class),
        TOOLS_LOOKUP(Lookups.Tools.class, Lookups.ToolStates.class),
        PAYEE_LOOKUP(Lookups.Payees.class, Lookups.PayeeMatches.class),
        DIRECTORY_LOOKUP(Lookups.AnyPayee.class, Lookups.Presence.class),
        DOCUMENT_LOOKUP(Lookups.InDocument.class, Lookups.DocumentValues.class),
        PAYMENT_LOOKUP(Lookups.Payments.class, Lookups.PaymentMatches.class),
        CHARGE_LOOKUP(Lookups.Charges.class, Lookups.PaymentMatches.class),
        TOTALS_LOOKUP(Lookups.Totals.class, Lookups.Sums.class),
        REFERENCE_LOOKUP(Lookups.Reference.class, Lookups.ReferenceHolder.class),
        ALLOWANCE_LOOKUP(Lookups.Allowance.class, Lookups.Standing.class),
        SCORE_LOOKUP(Lookups.Score.class, Lookups.LastScore.class),
        TODAY_LOOKUP(Lookups.Today.class, Lookups.LocalDay.class);

        public final Class<? extends Query<?>> queryType;
        public final Class<?> answerType;

        <A> Kind(Class<? extends Query<A>> queryType, Class<A> answerType) {
            this.queryType = queryType;
            this.answerType = answerType;
        }
    }

    default String eventType() {
        return Arrays.stream(Kind.values())
                .filter(kind -> kind.queryType.isInstance(this))
                .map(EnumNames::of)
                .findFirst()
                .orElseThrow();
    }
}
