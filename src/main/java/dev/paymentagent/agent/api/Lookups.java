package dev.paymentagent.agent.api;

import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The questions that deciding may put to our own state, with their answers. All are about the run's caller. */
public final class Lookups {

    private Lookups() {}

    public sealed interface Lookup<A> extends Query<A> {}

    public record Circuit(String name) implements Lookup<CircuitSnapshot> {
        @Override
        public String eventType() {
            return "circuit_snapshot";
        }

        @Override
        public Class<CircuitSnapshot> answerType() {
            return CircuitSnapshot.class;
        }
    }

    public record Tools() implements Lookup<ToolStates> {
        @Override
        public String eventType() {
            return "tools_lookup";
        }

        @Override
        public Class<ToolStates> answerType() {
            return ToolStates.class;
        }
    }

    public record ToolStates(List<Tool> disabled) {}

    /** The entries that have {@code words} as a name, or with {@code anywhere}, whose name occurs in them. */
    public record Payees(String words, boolean anywhere) implements Lookup<PayeeMatches> {
        @Override
        public String eventType() {
            return "payee_lookup";
        }

        @Override
        public Class<PayeeMatches> answerType() {
            return PayeeMatches.class;
        }
    }

    public record PayeeMatches(List<Payee> matches) {}

    public record Payments(
            @Nullable String paymentId,
            @Nullable String payee,
            @Nullable String reference,
            @Nullable PaymentStatus status,
            @Nullable PaymentKind kind,
            int limit)
            implements Lookup<PaymentMatches> {
        @Override
        public String eventType() {
            return "payment_lookup";
        }

        @Override
        public Class<PaymentMatches> answerType() {
            return PaymentMatches.class;
        }
    }

    public record PaymentMatches(List<PaymentSummary> matches, boolean failed) {}

    public record Reference(String reference) implements Lookup<ReferenceHolder> {
        @Override
        public String eventType() {
            return "reference_lookup";
        }

        @Override
        public Class<ReferenceHolder> answerType() {
            return ReferenceHolder.class;
        }
    }

    /** {@code runId} is null when no other run holds the reference. */
    public record ReferenceHolder(
            @Nullable String runId, @Nullable String paymentId) {}

    public record Allowance(Money money) implements Lookup<Standing> {
        @Override
        public String eventType() {
            return "allowance_lookup";
        }

        @Override
        public Class<Standing> answerType() {
            return Standing.class;
        }
    }

    /** {@code spentToday} includes pending payments. */
    public record Standing(BigDecimal spentToday, @Nullable String providerObjection) {}

    public record Score(@Nullable String payee) implements Lookup<LastScore> {
        @Override
        public String eventType() {
            return "score_lookup";
        }

        @Override
        public Class<LastScore> answerType() {
            return LastScore.class;
        }
    }

    public record LastScore(@Nullable BigDecimal score, Duration age) {}
}
