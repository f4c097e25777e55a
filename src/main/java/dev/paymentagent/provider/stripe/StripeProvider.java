package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;

import com.stripe.exception.StripeException;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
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
    private final String orderKey;

    StripeProvider(StripeSettings settings) {
        this.api = new StripeApi(settings);
        this.intents = new IntentCreator(api);
        this.mode = settings.mode();
        this.orderKey = settings.orderKey();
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
        return StripeReads.whole(() -> Stream.concat(
                        api.intents(secondAtOrAfter(from), secondAtOrAfter(to)).stream()
                                .map(StripeObjects::entry),
                        refunds(from, to).stream())
                .sorted(Comparator.comparing(ProviderEntry::createdAt))
                .toList());
    }

    @Override
    public List<ProviderEntry> refunds(Instant from, Instant to) {
        return StripeReads.whole(() -> api.refunds(secondAtOrAfter(from), secondAtOrAfter(to)).stream()
                .map(StripeObjects::entry)
                .toList());
    }

    @Override
    public List<ProviderEntry> refundsOf(String chargeProviderId, Duration timeLeft) {
        return StripeReads.refundsOf(api, chargeProviderId, Deadline.after(timeLeft));
    }

    @Override
    public Optional<List<ProviderDispute>> disputes(Instant from, Instant to) {
        return StripeReads.disputes(() -> api.disputes(secondAtOrAfter(from), secondAtOrAfter(to)));
    }

    @Override
    public Optional<List<ProviderDispute>> disputesOf(String chargeProviderId, Duration timeLeft) {
        return StripeReads.disputes(() -> api.disputesOf(chargeProviderId, Deadline.after(timeLeft)));
    }

    @Override
    public Optional<ProviderEntry> findCharge(String providerId, Duration timeLeft) {
        return describeCharge(providerId, timeLeft).map(ProviderCharge::entry);
    }

    /** Takes the id of a PaymentIntent or of a Charge. */
    @Override
    public Optional<ProviderCharge> describeCharge(String providerId, Duration timeLeft) {
        return providerId.matches("(pi|ch|py)_.+")
                ? StripeReads.unless(Set.of(404), () -> shop(timeLeft).describe(providerId))
                : Optional.empty();
    }

    @Override
    public ProviderCharge.Matches findCharges(ProviderCharge.Search search, Duration timeLeft) {
        return StripeReads.whole(() -> shop(timeLeft).charges(search));
    }

    @Override
    public Optional<Customer> findCustomer(String id, Duration timeLeft) {
        return StripeReads.whole(() -> shop(timeLeft).customer(id));
    }

    @Override
    public List<Customer> findCustomers(String email, Duration timeLeft) {
        return StripeReads.whole(() -> shop(timeLeft).customersWith(email));
    }

    @Override
    public String orderKey() {
        return orderKey;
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

    private StripeShop shop(Duration timeLeft) {
        return new StripeShop(api, orderKey, Deadline.after(timeLeft));
    }

    private ProviderAnswer readCharge(Movement charge, Deadline deadline) throws StripeException {
        String id = requireNonNull(charge.providerId());
        return StripeApi.isChargeId(id)
                ? StripeObjects.answer(api.charge(id, deadline), charge)
                : StripeObjects.answer(api.intent(id, deadline), charge);
    }

    private ProviderAnswer read(Movement movement, Deadline deadline) {
        ProviderAnswer answer = answerOf(
                movement,
                () -> movement.kind() == PaymentKind.CHARGE
                        ? readCharge(movement, deadline)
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

    private static ProviderAnswer answerOf(Movement movement, StripeReads.Call<ProviderAnswer> call) {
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
