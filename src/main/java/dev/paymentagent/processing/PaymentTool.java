package dev.paymentagent.processing;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.circuit.Circuit;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.circuit.state.CircuitSnapshot;
import dev.paymentagent.circuit.state.CircuitState;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.SettingException;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.http.Deadline;
import dev.paymentagent.support.metrics.Spans;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * The payment tool, and the one road to the provider. Every attempt runs inside the {@code paymentService} circuit
 * breaker and gives it one result, however many calls it takes. An empty result means that the circuit refused.
 */
@Component
public class PaymentTool {

    private static final Logger log = LoggerFactory.getLogger(PaymentTool.class);

    /** @param leftOpen whether the provider may hold a charge that is unpaid but not yet cancelled */
    record Attempt(ProviderAnswer answer, boolean leftOpen) {}

    private final PaymentProvider provider;
    private final Circuit circuit;
    private final Duration timeout;
    private final Duration trialTimeout;
    private final Spans spans;
    private final ProviderMetrics meters;

    PaymentTool(
            PaymentProvider provider,
            CircuitRegistry circuits,
            PaymentSettings settings,
            Spans spans,
            ProviderMetrics meters) {
        this.meters = meters;
        this.spans = spans;
        this.provider = provider;
        this.circuit = circuits.named(CircuitSnapshot.PAYMENT_SERVICE);
        this.timeout = settings.providerTimeout();
        this.trialTimeout = requireNonNullElse(settings.trialTimeout(), timeout);
        SettingException.require(
                timeout.compareTo(circuit.cooldown()) < 0,
                "payments.provider-timeout must be shorter than"
                        + " resilience4j.circuitbreaker.instances.paymentService.wait-duration-in-open-state");
    }

    /** @param commitId makes the provider's id durable; the charge is confirmed only if it says that it did */
    Optional<Attempt> charge(Movement charge, Predicate<String> commitId) {
        return guarded(deadline -> {
            ProviderAnswer prepared = safely(charge, () -> provider.prepare(charge, deadline.left()));
            String providerId = prepared.providerId();
            if (prepared.kind() != Kind.OPEN || providerId == null) {
                // Nothing that can charge has been sent, whatever went wrong.
                Kind kind = prepared.kind() == Kind.REJECTED ? Kind.REJECTED : Kind.UNAVAILABLE;
                return new Attempt(
                        new ProviderAnswer(kind, null, prepared.code(), prepared.error()), prepared.kind() != kind);
            }
            // The deadline stands still while our own database works. Otherwise a slow commit would make the confirm
            // time out, and that would count against the provider.
            Duration left = deadline.left();
            if (!commitId.test(providerId)) {
                return new Attempt(prepared, true);
            }
            ProviderAnswer answer = confirm(charge.withProviderId(providerId), Deadline.after(left));
            return new Attempt(answer, answer.kind() != Kind.PAID && answer.kind() != Kind.CLOSED);
        });
    }

    Optional<Attempt> refund(Movement refund) {
        return guarded(deadline -> new Attempt(safely(refund, () -> provider.refund(refund, deadline.left())), false));
    }

    /** Recovery keeps quiet while the circuit is open, and neither opens nor closes it. */
    public boolean quiet() {
        return circuit.snapshot().state() == CircuitState.OPEN;
    }

    public Optional<ProviderAnswer> lookUp(Movement movement) {
        return unlessQuiet(movement, () -> provider.lookUp(movement, timeout));
    }

    public Optional<ProviderAnswer> findPrepared(Movement charge, Instant preparedAt) {
        return unlessQuiet(charge, () -> provider.findPrepared(charge, preparedAt, timeout));
    }

    public Optional<ProviderAnswer> cancel(Movement charge) {
        return unlessQuiet(charge, () -> provider.cancel(charge, timeout));
    }

    public Optional<ProviderAnswer> resend(Movement refund) {
        return unlessQuiet(refund, () -> provider.refund(refund, timeout));
    }

    public List<ProviderEntry> entries(Instant from, Instant to) {
        return provider.entries(from, to);
    }

    public Optional<String> objectionTo(Money money) {
        return provider.objectionTo(money);
    }

    public CircuitSnapshot snapshot() {
        return circuit.snapshot();
    }

    private ProviderAnswer confirm(Movement charge, Deadline deadline) {
        ProviderAnswer confirmed = safely(charge, () -> provider.confirm(charge, deadline.left()));
        if (confirmed.kind() != Kind.OPEN && confirmed.kind() != Kind.REJECTED) {
            return confirmed;
        }
        // A charge that was declined or rejected could still be paid until it is cancelled.
        ProviderAnswer cancelled = safely(charge, () -> provider.cancel(charge, deadline.left()));
        return switch (cancelled.kind()) {
            case CLOSED -> new ProviderAnswer(Kind.CLOSED, charge.providerId(), confirmed.code(), confirmed.error());
            case PAID -> cancelled;
            default -> confirmed;
        };
    }

    private Optional<Attempt> guarded(Function<Deadline, Attempt> attempt) {
        return circuit.call(
                timeout,
                trialTimeout,
                allowed -> spans.around(CircuitSnapshot.PAYMENT_SERVICE, () -> attempt.apply(Deadline.after(allowed))),
                made -> faultIn(made.answer()));
    }

    /** What counts against the circuit. It is a metric's label, so it is one of a few words, whatever the code. */
    static Optional<String> faultIn(ProviderAnswer answer) {
        if (answer.healthy() || ProviderAnswer.RATE_LIMITED.equals(answer.code())) {
            return Optional.empty();
        }
        return Optional.of("timeout".equals(answer.code()) ? "timeout" : EnumNames.of(answer.kind()));
    }

    private Optional<ProviderAnswer> unlessQuiet(Movement movement, Supplier<ProviderAnswer> call) {
        return quiet() ? Optional.empty() : Optional.of(safely(movement, call));
    }

    private ProviderAnswer safely(Movement movement, Supplier<ProviderAnswer> call) {
        try {
            ProviderAnswer answer = call.get();
            meters.observe(movement.id(), answer);
            return answer;
        } catch (RuntimeException surprise) {
            // The message could quote the provider's reply, and with it a secret.
            log.error("The payment provider threw {}", surprise.getClass().getName());
            return ProviderAnswer.failure(Kind.UNKNOWN, "provider_error");
        }
    }
}
