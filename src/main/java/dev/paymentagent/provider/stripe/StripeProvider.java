package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.StripeException;
import com.stripe.model.Dispute;
import com.stripe.model.PaymentIntent;
import com.stripe.model.Refund;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Charges with a PaymentIntent in two steps, so that its id is committed before any money can move. */
final class StripeProvider implements PaymentProvider {

    private static final String UNEXPECTED_STATE = "payment_intent_unexpected_state";
    private static final ProviderAnswer MISSING = ProviderAnswer.of(Kind.MISSING, null);
    private static final ProviderAnswer BAD_AMOUNT = ProviderAnswer.failure(Kind.REJECTED, "amount_not_supported");

    private final StripeApi api;
    private final IntentCreator intents;
    private final String mode;

    StripeProvider(StripeSettings settings) {
        this.api = new StripeApi(settings);
        this.intents = new IntentCreator(api);
        this.mode = settings.mode();
    }

    @Override
    public String name() {
        return "stripe";
    }

    @Override
    public String mode() {
        return mode;
    }

    @Override
    public Optional<String> objectionTo(Money money) {
        return StripeAmounts.objectionTo(money);
    }

    @Override
    public ProviderAnswer prepare(Movement charge, Duration timeLeft) {
        if (objectionTo(charge.money()).isPresent()) {
            return BAD_AMOUNT;
        }
        ProviderAnswer answer =
                answerOf(charge, () -> StripeObjects.answer(intents.create(charge, Deadline.after(timeLeft)), charge));
        if (answer.providerId() != null || answer.awaitsApproval()) {
            return answer;
        }
        if (StripeFailures.LOCK_TIMEOUT.equals(answer.code())) {
            return ProviderAnswer.failure(Kind.UNAVAILABLE, ProviderAnswer.RATE_LIMITED);
        }
        return switch (answer.kind()) {
            case OPEN -> answer.withKind(Kind.REJECTED);
            // An intent may exist. It is never confirmed, and is found and cancelled later.
            case PROCESSING -> answer.withKind(Kind.UNKNOWN);
            default -> answer;
        };
    }

    @Override
    public ProviderAnswer findPrepared(Movement charge, Instant preparedAt, Duration timeLeft) {
        ProviderAnswer answer = answerOf(
                charge,
                () -> api.findIntent(charge, preparedAt, Deadline.after(timeLeft))
                        .map(found -> StripeObjects.answer(found, charge))
                        .orElse(MISSING));
        // A customer that Stripe does not know has no intents.
        return "resource_missing".equals(answer.code()) ? MISSING : answer;
    }

    @Override
    public ProviderAnswer confirm(Movement charge, Duration timeLeft) {
        Deadline deadline = Deadline.after(timeLeft);
        ProviderAnswer answer = answerOf(charge, () -> StripeObjects.answer(api.confirm(charge, deadline), charge));
        if (answer.kind() == Kind.OPEN) {
            return new ProviderAnswer(Kind.OPEN, charge.providerId(), answer.code());
        }
        return UNEXPECTED_STATE.equals(answer.code()) ? readAfterRejection(charge, deadline) : answer;
    }

    @Override
    public ProviderAnswer refund(Movement refund, Duration timeLeft) {
        if (objectionTo(refund.money()).isPresent()) {
            return BAD_AMOUNT;
        }
        ProviderAnswer answer =
                answerOf(refund, () -> StripeObjects.answer(api.refund(refund, Deadline.after(timeLeft)), refund));
        // A declined refund cannot be paid later.
        return answer.kind() == Kind.OPEN ? answer.withKind(Kind.CLOSED) : answer;
    }

    @Override
    public ProviderAnswer lookUp(Movement movement, Duration timeLeft) {
        return read(movement, Deadline.after(timeLeft));
    }

    @Override
    public ProviderAnswer cancel(Movement charge, Duration timeLeft) {
        Deadline deadline = Deadline.after(timeLeft);
        ProviderAnswer answer = answerOf(charge, () -> StripeObjects.answer(api.cancel(charge, deadline), charge));
        // If Stripe rejects the cancellation, the intent may be paid or already cancelled.
        return isRejection(answer) ? readAfterRejection(charge, deadline) : answer;
    }

    @Override
    public List<ProviderEntry> entries(Instant from, Instant to) {
        return readWhole(() -> Stream.concat(
                        api.intents(secondAtOrAfter(from), secondAtOrAfter(to)).stream()
                                .map(StripeObjects::entry),
                        refunds(from, to).stream())
                .sorted(Comparator.comparing(ProviderEntry::createdAt))
                .toList());
    }

    @Override
    public List<ProviderEntry> refunds(Instant from, Instant to) {
        return readWhole(() -> api.refunds(secondAtOrAfter(from), secondAtOrAfter(to)).stream()
                .map(StripeObjects::entry)
                .toList());
    }

    @Override
    public List<ProviderEntry> refundsOf(String chargeProviderId, Duration timeLeft) {
        Deadline deadline = Deadline.after(timeLeft);
        return readWhole(() -> {
            List<Refund> refunds = api.refundsOf(chargeProviderId, deadline);
            boolean released = !refunds.isEmpty() && releasesUncapturedPart(refunds.get(refunds.size() - 1), deadline);
            return refunds.stream()
                    .limit(refunds.size() - (released ? 1 : 0))
                    .map(StripeObjects::entry)
                    .toList();
        });
    }

    @Override
    public Optional<List<ProviderDispute>> disputes(Instant from, Instant to) {
        return readDisputes(() -> api.disputes(secondAtOrAfter(from), secondAtOrAfter(to)));
    }

    @Override
    public Optional<List<ProviderDispute>> disputesOf(String chargeProviderId, Duration timeLeft) {
        return readDisputes(() -> api.disputesOf(chargeProviderId, Deadline.after(timeLeft)));
    }

    /** Takes the id of a PaymentIntent, or of the Charge that paid one. */
    @Override
    public Optional<ProviderEntry> findCharge(String providerId, Duration timeLeft) {
        Deadline deadline = Deadline.after(timeLeft);
        return readUnless(Set.of(404), () -> {
            String intentId = providerId.matches("(ch|py)_.+")
                    ? api.charge(providerId, deadline).getPaymentIntent()
                    : providerId;
            return intentId == null
                    ? Optional.empty()
                    : Optional.of(StripeObjects.entry(api.intent(intentId, deadline)));
        });
    }

    @Override
    public boolean preparesAgain() {
        return true;
    }

    @Override
    public boolean supportsPayeeTerms() {
        return true;
    }

    @Override
    public boolean failedRefundStaysReversed() {
        return true;
    }

    /**
     * Under API versions before 2025-03-31, a partial capture made a refund of the rest. No money went back, and the amount
     * received already leaves that part out. If the key cannot read the refund's balance transaction, its amount decides.
     */
    private boolean releasesUncapturedPart(Refund oldest, Deadline deadline) throws StripeException {
        if (StripeObjects.entry(oldest).paymentId() != null) {
            return false;
        }
        PaymentIntent intent = api.intent(oldest.getPaymentIntent(), deadline);
        if (intent.getAmount() - requireNonNullElse(intent.getAmountReceived(), intent.getAmount())
                != oldest.getAmount()) {
            return false;
        }
        String transaction = oldest.getBalanceTransaction();
        return transaction == null
                || readUnless(
                                Set.of(403, 404),
                                () -> Optional.ofNullable(api.balanceTransaction(transaction, deadline)
                                        .getReportingCategory()))
                        .map("partial_capture_reversal"::equals)
                        .orElse(true);
    }

    /** A restricted key that may pay and refund need not be allowed to read disputes. */
    private static Optional<List<ProviderDispute>> readDisputes(StripeCall<List<Dispute>> list) {
        return readUnless(
                Set.of(403),
                () -> Optional.of(
                        list.run().stream().map(StripeObjects::dispute).toList()));
    }

    /** Returns nothing if Stripe answers with one of these HTTP statuses. */
    private static <T> Optional<T> readUnless(Set<Integer> statuses, StripeCall<Optional<T>> read) {
        return readWhole(() -> {
            try {
                return read.run();
            } catch (StripeException failure) {
                if (failure.getStripeError() != null && statuses.contains(failure.getStatusCode())) {
                    return Optional.empty();
                }
                throw failure;
            }
        });
    }

    private static <T> T readWhole(StripeCall<T> read) {
        try {
            return read.run();
        } catch (ProviderReadException classified) {
            throw classified;
        } catch (StripeException | RuntimeException failure) {
            // The cause is dropped, since its message can quote the key or a reply.
            ProviderAnswer answer = StripeFailures.classify(failure, "a list");
            throw new ProviderReadException(
                    StripeFailures.LOCK_TIMEOUT.equals(answer.code())
                            ? ProviderAnswer.failure(Kind.UNAVAILABLE, ProviderAnswer.RATE_LIMITED)
                            : answer);
        }
    }

    private ProviderAnswer read(Movement movement, Deadline deadline) {
        ProviderAnswer answer = answerOf(
                movement,
                () -> movement.kind() == PaymentKind.CHARGE
                        ? StripeObjects.answer(api.intent(requireNonNull(movement.providerId()), deadline), movement)
                        : api.findRefund(movement, deadline)
                                .map(found -> StripeObjects.answer(found, movement))
                                .orElse(MISSING));
        // Stripe deletes nothing, so a 404 for one of its ids means that the key belongs to another account. Reporting
        // MISSING would let a paid charge be written off, or a refund be sent again.
        return isRejection(answer) ? answer.withKind(Kind.UNAVAILABLE) : answer;
    }

    /** After a rejected write the charge may be paid, so a failed read leaves the outcome unknown. */
    private ProviderAnswer readAfterRejection(Movement charge, Deadline deadline) {
        ProviderAnswer state = read(charge, deadline);
        return state.healthy() ? state : state.withKind(Kind.UNKNOWN);
    }

    private interface StripeCall<T> {
        T run() throws StripeException;
    }

    private static ProviderAnswer answerOf(Movement movement, StripeCall<ProviderAnswer> call) {
        try {
            return call.run();
        } catch (StripeException | RuntimeException failure) {
            return StripeFailures.classify(failure, movement.id());
        }
    }

    private static boolean isRejection(ProviderAnswer answer) {
        return answer.providerId() == null && (answer.kind() == Kind.REJECTED || answer.kind() == Kind.OPEN);
    }

    /** Stripe's times are whole seconds. */
    private static long secondAtOrAfter(Instant time) {
        return time.getEpochSecond() + (time.getNano() == 0 ? 0 : 1);
    }
}
