package dev.paymentagent.processing;

import dev.paymentagent.decision.Decision;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import org.jspecify.annotations.Nullable;

/** What a request that may move money came to. REST, MCP and workflows all report it. */
public sealed interface PaymentResult {

    String message();

    Charged charged();

    /** False while the outcome is unknown, or while the service may still move the money by itself. */
    boolean isFinal();

    /** Null if the request was refused before it had a run. */
    @Nullable
    String runId();

    /** Null unless the result is a {@link Problem}. */
    default @Nullable ErrorCode code() {
        return this instanceof Problem problem ? problem.error().code() : null;
    }

    /** Whether the result was read from the ledger because the request's idempotency key was known. */
    default boolean replayed() {
        return false;
    }

    /** A result that is about a stored payment. That payment's status says whether money moved. */
    sealed interface AboutPayment extends PaymentResult {

        Payment payment();

        /** The decision that led to the payment. Null for an approval or a resolution, and after the retention. */
        @Nullable
        Decision decision();

        @Override
        default Charged charged() {
            return payment().status().charged();
        }

        @Override
        default boolean isFinal() {
            return payment().status().isFinal();
        }

        @Override
        default String runId() {
            return payment().terms().runId();
        }
    }

    /** A request that was not carried out. */
    sealed interface Problem extends PaymentResult {

        ErrorDetail error();

        @Override
        default String message() {
            return error().detail();
        }
    }

    /** The payment has succeeded, is pending, held or scheduled, or a person has just given it its final status. */
    record Accepted(
            Payment payment, String message, @Nullable Decision decision, boolean replayed) implements AboutPayment {}

    /** A run that has no payment and no error. */
    record NoPayment(
            Status status,
            String runId,
            String message,
            @Nullable Decision decision,
            boolean replayed) implements PaymentResult {

        public enum Status {
            ANSWERED,
            PAUSED,
            CANCELLED
        }

        @Override
        public Charged charged() {
            return Charged.NO;
        }

        @Override
        public boolean isFinal() {
            return status != Status.PAUSED;
        }
    }

    record PaymentProblem(
            ErrorDetail error, Payment payment, @Nullable Decision decision, boolean replayed)
            implements Problem, AboutPayment {

        public PaymentProblem(ErrorDetail error, Payment payment) {
            this(error, payment, null, false);
        }
    }

    /** A problem with a run that has no payment. It is not final while the run is paused. */
    record RunProblem(
            ErrorDetail error,
            String runId,
            boolean isFinal,
            @Nullable Decision decision,
            boolean replayed) implements Problem {

        public RunProblem(ErrorDetail error, Run run) {
            this(error, run.id(), !run.paused(), null, false);
        }

        @Override
        public Charged charged() {
            return Charged.NO;
        }
    }

    /** A request that was refused before it had a run. An earlier request with its key may have paid. */
    record RequestProblem(ErrorDetail error, Charged charged, boolean isFinal) implements Problem {

        public static RequestProblem of(Exception refusal, String detail, Charged charged) {
            ErrorDetail error = ErrorDetail.of(RefusedException.codeOf(refusal), detail)
                    .retryAfter(refusal instanceof RefusedException refused ? refused.retryAfter() : null);
            return new RequestProblem(error, charged, charged != Charged.UNKNOWN);
        }

        public static RequestProblem of(ErrorCode code, String detail, Charged charged) {
            return new RequestProblem(ErrorDetail.of(code, detail), charged, charged != Charged.UNKNOWN);
        }

        @Override
        public @Nullable String runId() {
            return null;
        }
    }
}
