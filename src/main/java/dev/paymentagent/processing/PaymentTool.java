package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.admission.Ticket;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.circuit.CircuitState;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.Attempt;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.payment.Customer;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderCharge;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.remote.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cloud.client.circuitbreaker.CircuitBreakerFactory;
import org.springframework.stereotype.Component;

/** Carries out the model's {@code process_payment} and {@code refund_payment}. No other class calls the provider. */
@Component
public class PaymentTool {

    private static final String PAYMENT_SERVICE = CircuitSnapshot.PAYMENT_SERVICE;
    private static final Logger log = LoggerFactory.getLogger(PaymentTool.class);

    private final PaymentProvider provider;
    private final CircuitBreakerFactory<?, ?> circuitBreakerFactory;
    private final Circuit circuit;
    private final Duration timeout;
    private final Duration trialTimeout;
    private final ProviderMetrics metrics;

    /** @param storeProviderId stores the prepared charge's id. The charge is confirmed only if this returns true */
    public Attempt processPayment(Movement charge, Predicate<String> storeProviderId) {
        return throughCircuitBreaker(timeLeft -> prepareAndConfirm(charge, storeProviderId, timeLeft));
    }

    /** @param objection is given the charge's refunds as the provider has them. The refund is sent only if it returns nothing */
    public Attempt refundPayment(Movement refund, Function<List<ProviderEntry>, Optional<ProviderAnswer>> objection) {
        return throughCircuitBreaker(timeLeft -> new Attempt.Made(checkAndRefund(refund, objection, timeLeft), false));
    }

    /**
     * An attempt counts once in the breaker, however many calls it makes. The fallback passes a failed attempt on, since
     * it still says whether money may have moved. All replicas open together and share one trial.
     */
    private Attempt throughCircuitBreaker(Function<Duration, Attempt.Made> work) {
        Optional<Attempt.Made> made = circuit.acrossReplicas(
                timeout,
                trialTimeout,
                call -> circuitBreakerFactory
                        .create(PAYMENT_SERVICE)
                        .run(() -> call.make(metrics.traced(work), Attempt.Made::fault), failure -> call.result()));
        return made.isPresent() ? made.get() : new Attempt.Refused();
    }

    PaymentTool(
            PaymentProvider provider,
            CircuitBreakerFactory<?, ?> circuitBreakerFactory,
            CircuitRegistry circuits,
            LedgerSettings settings,
            ProviderMetrics metrics) {
        this.provider = provider;
        this.circuitBreakerFactory = circuitBreakerFactory;
        this.circuit = circuits.named(PAYMENT_SERVICE);
        this.timeout = settings.providerTimeout();
        this.trialTimeout = requireNonNullElse(settings.trialTimeout(), timeout);
        this.metrics = metrics;
        SettingException.require(
                timeout.compareTo(circuit.cooldown()) < 0,
                "payments.provider-timeout must be shorter than"
                        + " resilience4j.circuitbreaker.instances.paymentService.wait-duration-in-open-state");
    }

    private Attempt.Made prepareAndConfirm(Movement charge, Predicate<String> storeProviderId, Duration timeLeft) {
        Deadline deadline = Deadline.after(timeLeft);
        // A scheduled payment keeps the charge that an earlier try prepared.
        ProviderAnswer prepared = charge.providerId() != null
                ? ProviderAnswer.of(Kind.OPEN, charge.providerId())
                : call(charge, () -> provider.prepare(charge, deadline.left()));
        if (prepared.awaitsApproval()) {
            return new Attempt.Made(prepared, false);
        }
        String providerId = prepared.providerId();
        if (prepared.kind() != Kind.OPEN || providerId == null) {
            // Nothing that can charge has been sent, whatever went wrong.
            Kind kind = prepared.kind() == Kind.REJECTED ? Kind.REJECTED : Kind.UNAVAILABLE;
            return new Attempt.Made(
                    new ProviderAnswer(kind, null, prepared.code(), prepared.error()), prepared.kind() != kind);
        }
        // Time in our own database is not counted. Otherwise a slow commit would make the confirm time out, and that
        // would count against the provider.
        Duration left = deadline.left();
        if (!storeProviderId.test(providerId)) {
            return new Attempt.Made(prepared, true);
        }
        ProviderAnswer answer = confirm(charge.withProviderId(providerId), Deadline.after(left));
        return new Attempt.Made(answer, answer.kind() != Kind.PAID && answer.kind() != Kind.CLOSED);
    }

    private ProviderAnswer confirm(Movement charge, Deadline deadline) {
        ProviderAnswer confirmed = call(charge, () -> provider.confirm(charge, deadline.left()));
        if (confirmed.kind() != Kind.OPEN && confirmed.kind() != Kind.REJECTED) {
            return confirmed;
        }
        // A charge that was declined or rejected could still be paid until it is cancelled.
        ProviderAnswer cancelled = call(charge, () -> provider.cancel(charge, deadline.left()));
        return switch (cancelled.kind()) {
            case CLOSED -> new ProviderAnswer(Kind.CLOSED, charge.providerId(), confirmed.code(), confirmed.error());
            case PAID -> cancelled;
            default -> confirmed;
        };
    }

    private ProviderAnswer checkAndRefund(
            Movement refund, Function<List<ProviderEntry>, Optional<ProviderAnswer>> objection, Duration timeLeft) {
        Deadline deadline = Deadline.after(timeLeft);
        List<ProviderEntry> earlier;
        try {
            earlier = refundsOf(requireNonNull(refund.chargeProviderId()), deadline.left());
        } catch (ProviderReadException unread) {
            // Nothing that can refund has been sent, whatever went wrong.
            ProviderAnswer answer = unread.answer();
            return call(refund, () -> answer.kind() == Kind.REJECTED ? answer : answer.withKind(Kind.UNAVAILABLE));
        }
        Duration left = deadline.left();
        return objection.apply(earlier).orElseGet(() -> call(refund, () -> provider.refund(refund, left)));
    }

    public CircuitSnapshot circuit() {
        return circuit.snapshot();
    }

    public Optional<ProviderAnswer> lookUp(Movement movement) {
        return unlessOpen(movement, () -> provider.lookUp(movement, timeout));
    }

    public Optional<ProviderAnswer> findPrepared(Movement charge, Instant preparedAt) {
        return unlessOpen(charge, () -> provider.findPrepared(charge, preparedAt, timeout));
    }

    public Optional<ProviderAnswer> cancel(Movement charge) {
        return unlessOpen(charge, () -> provider.cancel(charge, timeout));
    }

    public Optional<ProviderAnswer> resend(Movement refund) {
        return unlessOpen(refund, () -> provider.refund(refund, timeout));
    }

    /** This and the other reads of the provider's records throw a {@link ProviderReadException} if they fail. */
    public List<ProviderEntry> entries(Instant from, Instant to) {
        return read(() -> provider.entries(from, to));
    }

    public List<ProviderEntry> refunds(Instant from, Instant to) {
        return read(() -> provider.refunds(from, to));
    }

    List<ProviderEntry> refundsOf(String chargeProviderId) {
        return refundsOf(chargeProviderId, timeout);
    }

    List<ProviderEntry> refundsOf(String chargeProviderId, Duration timeLeft) {
        return read(() -> provider.refundsOf(chargeProviderId, timeLeft));
    }

    public Optional<List<ProviderDispute>> disputes(Instant from, Instant to) {
        return read(() -> provider.disputes(from, to));
    }

    public Optional<List<ProviderDispute>> disputesOf(String chargeProviderId) {
        return read(() -> provider.disputesOf(chargeProviderId, timeout));
    }

    public Optional<ProviderCharge> findCharge(String providerId) {
        return read(() -> provider.describeCharge(providerId, timeout));
    }

    public Optional<ProviderCharge> describeCharge(String providerId) {
        return readForRequest(() -> provider.describeCharge(providerId, timeout));
    }

    ProviderCharge.Matches findCharges(ProviderCharge.Search search) {
        return readForRequest(() -> provider.findCharges(search, timeout));
    }

    Optional<Customer> findCustomer(String id) {
        return readForRequest(() -> provider.findCustomer(id, timeout));
    }

    List<Customer> findCustomers(String email) {
        return readForRequest(() -> provider.findCustomers(email, timeout));
    }

    /** A caller waits for this read, so a failure is a {@link RefusedException}. It neither opens nor closes the circuit. */
    private <T> T readForRequest(Supplier<T> request) {
        CircuitSnapshot state = circuit();
        if (!state.admitting()) {
            throw new RefusedException(ErrorCode.CIRCUIT_OPEN, Outcome.CIRCUIT_OPEN, state.retryAfter());
        }
        try {
            return Ticket.whileWaiting(() -> read(request));
        } catch (ProviderReadException unread) {
            throw new RefusedException(
                    ErrorCode.PROVIDER_UNAVAILABLE,
                    "The provider could not be asked (" + unread.answer().code() + "). No money moved.");
        }
    }

    public boolean preparesAgain() {
        return provider.preparesAgain();
    }

    public boolean isOpen() {
        return circuit().state() == CircuitState.OPEN;
    }

    private static <T> T read(Supplier<T> request) {
        try {
            return request.get();
        } catch (ProviderReadException unread) {
            throw unread;
        } catch (RuntimeException unexpected) {
            throw new ProviderReadException(failureOf(unexpected));
        }
    }

    /** Calls for reconciliation are not made while the circuit is open. They neither open nor close it. */
    private Optional<ProviderAnswer> unlessOpen(Movement movement, Supplier<ProviderAnswer> request) {
        return isOpen() ? Optional.empty() : Optional.of(call(movement, request));
    }

    private ProviderAnswer call(Movement movement, Supplier<ProviderAnswer> request) {
        try {
            ProviderAnswer answer = request.get();
            metrics.observe(movement.id(), answer);
            return answer;
        } catch (RuntimeException unexpected) {
            return failureOf(unexpected);
        }
    }

    private static ProviderAnswer failureOf(RuntimeException unexpected) {
        // The message is not logged, because it could quote a secret from the provider's reply.
        log.error("The payment provider threw {}", unexpected.getClass().getName());
        return ProviderAnswer.failure(Kind.UNKNOWN, "provider_error");
    }
}
