package dev.paymentagent.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The queries about the service's own state, each followed by its answer. All are about the caller of the run. */
public final class Lookups {

    private Lookups() {}

    public sealed interface Lookup<A> extends Query<A> {}

    public record Circuit(String name) implements Lookup<CircuitSnapshot> {}

    public record Tools() implements Lookup<ToolStates> {}

    public record ToolStates(List<Tool> disabled) {}

    public record Payees(String words, boolean anywhere) implements Lookup<PayeeMatches> {

        public static Payees named(String name) {
            return new Payees(name, false);
        }

        public static Payees mentionedIn(String text) {
            return new Payees(text, true);
        }
    }

    public record PayeeMatches(List<Payee> matches) {}

    /** Asks whether the directory has any payee that the caller may pay. */
    public record AnyPayee() implements Lookup<Presence> {}

    public record Presence(boolean exists) {}

    /** Asks which of these values stand in the text of the request's document, as whole words. */
    public record InDocument(List<String> values) implements Lookup<DocumentValues> {}

    public record DocumentValues(List<String> found) {}

    /** Finds the newest payments that match every filter that is not null. */
    public record Payments(
            @Nullable String paymentId,
            @Nullable String payee,
            @Nullable String reference,
            @Nullable PaymentStatus status,
            @Nullable PaymentKind kind,
            int limit)
            implements Lookup<PaymentMatches> {}

    /**
     * Finds paid charges that the caller may refund, in the ledger and at the provider. It stays within the run's customer.
     *
     * @param named the provider's id for a charge, or an order number
     * @param customer an id or an e-mail address
     */
    public record Charges(@Nullable String named, @Nullable String customer) implements Lookup<PaymentMatches> {}

    /** @param failed whether the ledger could not be read */
    public record PaymentMatches(List<PaymentSummary> matches, boolean failed) {}

    /** @param period words that {@code TotalsQuestion} can read, or empty for all time. The ledger's clock says what they mean */
    public record Totals(@Nullable String payeeId, String period) implements Lookup<Sums> {}

    /**
     * The first and the last day are both included. They are null for all time.
     *
     * @param zone null for UTC
     */
    public record Sums(
            @Nullable LocalDate from,
            @Nullable LocalDate to,
            List<Sum> sums,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String zone) {}

    /**
     * @param paid the total of the {@code count} charges that succeeded
     * @param refunded what has been refunded of those charges, or is being refunded
     * @param pending the total of further charges whose outcome is not known yet
     */
    public record Sum(Currency currency, BigDecimal paid, long count, BigDecimal refunded, BigDecimal pending) {}

    public record Reference(String reference) implements Lookup<ReferenceHolder> {}

    /** @param runId null when no other run has the reference */
    public record ReferenceHolder(
            @Nullable String runId, @Nullable String paymentId) {

        /** Stands for a run of another customer than the request's. */
        public static final ReferenceHolder HIDDEN = new ReferenceHolder("", null);
    }

    public record Allowance(Money money) implements Lookup<Standing> {}

    /**
     * @param spentToday includes pending payments
     * @param providerObjection why the provider cannot take this amount, or null if it can
     */
    public record Standing(BigDecimal spentToday, @Nullable String providerObjection) {}

    /** Finds the latest risk score for this payee. */
    public record Score(@Nullable String payee) implements Lookup<LastScore> {}

    public record LastScore(@Nullable BigDecimal score, Duration age) {}

    public record Today() implements Lookup<LocalDay> {}

    /** @param zone the time zone in which a text's days are read */
    public record LocalDay(LocalDate date, String zone) {}
}
