package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Gives a payment its final status, with all that follows from it, in one commit. */
@Component
public class Settlements {

    public record Ending(
            PaymentStatus status,
            @Nullable String providerId,
            @Nullable String code) {

        public static Ending unpaid(PaymentStatus status, String code) {
            return new Ending(status, null, code);
        }
    }

    private record ProviderCall(String call, String paymentId, ProviderAnswer answer) {}

    private final Transactions transactions;
    private final PaymentUpdates updates;
    private final Reservations reservations;
    private final RunRecorder recorder;
    private final EventPublisher eventPublisher;
    private final Clock clock;

    Settlements(
            Transactions transactions,
            PaymentUpdates updates,
            Reservations reservations,
            RunRecorder recorder,
            EventPublisher eventPublisher,
            Clock clock) {
        this.transactions = transactions;
        this.updates = updates;
        this.reservations = reservations;
        this.recorder = recorder;
        this.eventPublisher = eventPublisher;
        this.clock = clock;
    }

    /** The status that the provider's word proves, if it proves one, whatever was sent before. */
    public static Optional<PaymentStatus> definite(ProviderAnswer answer, @Nullable String earlierDeclineCode) {
        boolean declined = answer.code() != null || earlierDeclineCode != null;
        return switch (answer.kind()) {
            case PAID -> Optional.of(PaymentStatus.SUCCEEDED);
            case CLOSED -> Optional.of(declined ? PaymentStatus.DECLINED : PaymentStatus.FAILED);
            default -> Optional.empty();
        };
    }

    /** False if the payment has changed since it was read, and then its status is left alone. */
    public boolean settle(Payment payment, Ending ending, List<RunEvent> events) {
        return transactions.write(() -> {
            boolean paid = ending.status() == PaymentStatus.SUCCEEDED;
            if (!updates.settle(payment, ending.status(), ending.providerId(), paid ? null : ending.code())) {
                if (paid) {
                    // Word that money moved is never just dropped: the provider is asked again.
                    updates.prompt(payment.id(), clock.instant());
                }
                return false;
            }
            PaymentTerms terms = payment.terms();
            boolean heldAmount = Reservations.holdsAmount(payment.status());
            if (paid && !heldAmount) {
                reservations.force(payment, clock.instant());
            }
            if (!paid && heldAmount) {
                reservations.releaseAmount(payment);
            }
            if (!paid) {
                reservations.releaseReference(terms.caller(), terms.referenceHash(), terms.runId());
            }
            recorder.changeState(payment, ending.status(), events);
            eventPublisher.announce(EventPublisher.Topic.PAYMENT_SETTLED, news(payment, ending.status()));
            return true;
        });
    }

    /** Ends a held payment by a person's word, and records who and why. */
    public boolean settleByHand(Payment payment, Ending ending, String action, Payment.Review review) {
        return transactions.write(() -> {
            boolean settled = settle(payment, ending, List.of(RunEvent.outsideRun(action, review.at(), review)));
            if (settled) {
                updates.review(payment.id(), review);
            }
            return settled;
        });
    }

    /** Settles a pending payment by a person's word. The provider is still asked, and its word will stand. */
    public boolean resolve(Payment payment, Ending ending, Payment.Review resolution) {
        return transactions.write(() -> {
            boolean settled =
                    settle(payment, ending, List.of(RunEvent.outsideRun("resolved", resolution.at(), resolution)));
            if (settled) {
                updates.resolve(payment.id(), resolution);
                updates.prompt(payment.id(), clock.instant());
            }
            return settled;
        });
    }

    /** Notes that a person has dealt with a flag on a settled payment. The provider's word on the money stands. */
    public boolean clearFlag(Payment settled, Payment.Review review) {
        return transactions.write(() -> {
            boolean cleared = updates.clearFlag(settled);
            if (cleared) {
                updates.resolve(settled.id(), review);
                recorder.append(settled.terms().runId(), List.of(RunEvent.outsideRun("resolved", review.at(), review)));
            }
            return cleared;
        });
    }

    public RunEvent providerCall(String call, Payment payment, ProviderAnswer answer) {
        return RunEvent.outsideRun("provider_call", clock.instant(), new ProviderCall(call, payment.id(), answer));
    }

    public static Map<String, Object> news(Payment payment, PaymentStatus status) {
        PaymentTerms terms = payment.terms();
        return Map.of(
                "payment_id", payment.id(),
                "run_id", terms.runId(),
                "caller", terms.caller(),
                "kind", terms.kind(),
                "status", status,
                "charged", status.charged(),
                "amount", terms.money().amount(),
                "currency", terms.money().currency());
    }
}
