package dev.paymentagent.provider.stripe;

import com.stripe.exception.StripeException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.support.http.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Charges with a PaymentIntent in two steps, so that its id is committed before any money can move. */
public final class StripeProvider implements PaymentProvider {

    private static final String UNEXPECTED_STATE = "payment_intent_unexpected_state";
    private static final ProviderAnswer MISSING = ProviderAnswer.of(Kind.MISSING, null);
    private static final ProviderAnswer BAD_AMOUNT = ProviderAnswer.failure(Kind.REJECTED, "amount_not_supported");

    private final StripeApi api;
    private final IntentCreator intents;
    private final String mode;

    public StripeProvider(StripeSettings settings) {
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
        if (answer.providerId() != null) {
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
        long fromSecond = secondAtOrAfter(from);
        long toSecond = secondAtOrAfter(to);
        try {
            return Stream.concat(
                            api.intents(fromSecond, toSecond).stream().map(StripeObjects::entry),
                            api.refunds(fromSecond, toSecond).stream().map(StripeObjects::entry))
                    .sorted(Comparator.comparing(ProviderEntry::createdAt))
                    .toList();
        } catch (StripeException | RuntimeException failure) {
            // The cause is dropped, since its message can quote the key or a reply.
            throw new IllegalStateException("Stripe's books could not be read whole:  "
                    + StripeFailures.classify(failure, "a list").code());
        }
    }

    private ProviderAnswer read(Movement movement, Deadline deadline) {
        ProviderAnswer answer = answerOf(
                movement,
                () -> movement.kind() == PaymentKind.CHARGE
                        ? StripeObjects.answer(api.intent(movement, deadline), movement)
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

    private interface StripeCall {
        ProviderAnswer run() throws StripeException;
    }

    private static ProviderAnswer answerOf(Movement movement, StripeCall call) {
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
