package dev.paymentagent.provider.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.model.BalanceTransaction;
import com.stripe.model.Charge;
import com.stripe.model.Dispute;
import com.stripe.model.PaymentIntent;
import com.stripe.model.Refund;
import com.stripe.model.StripeError;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Converts Stripe's objects to provider values. It throws if an object is incomplete or has an unknown status. */
final class StripeObjects {

    private static final Logger log = LoggerFactory.getLogger(StripeObjects.class);

    private StripeObjects() {}

    static ProviderAnswer answer(PaymentIntent intent, Movement charge) {
        return checked(entry(intent), charge, true, code(intent));
    }

    static ProviderAnswer answer(Charge found, Movement charge) {
        return checked(entry(found), charge, true, null);
    }

    static ProviderAnswer answer(Refund found, Movement refund) {
        ProviderEntry entry = entry(found);
        String code = entry.state() == Kind.CLOSED
                ? requireNonNullElse(found.getFailureReason(), "refund_" + found.getStatus())
                : null;
        return checked(entry, refund, requireNonNull(entry.chargeProviderId()).equals(refund.chargeProviderId()), code);
    }

    static ProviderEntry entry(PaymentIntent intent) {
        Kind state = switch (intent.getStatus()) {
            case "succeeded" -> Kind.PAID;
            // We never ask for manual capture. If it appears, it stays pending until an operator looks.
            case "processing", "requires_capture" -> Kind.PROCESSING;
            case "requires_confirmation", "requires_payment_method", "requires_action" -> Kind.OPEN;
            case "canceled" -> Kind.CLOSED;
            default -> throw new IllegalStateException("A PaymentIntent has a status that we do not know");
        };
        // Other software may have captured only a part of what it authorised.
        boolean partlyCaptured = state == Kind.PAID
                && !intent.getMetadata().containsKey(StripeApi.OUR_ID)
                && requireNonNullElse(intent.getAmountReceived(), 0L) > 0;
        Long fee = intent.getApplicationFeeAmount();

        return new ProviderEntry(
                requireNonNull(intent.getId()),
                intent.getMetadata().get(StripeApi.OUR_ID),
                PaymentKind.CHARGE,
                StripeAmounts.fromWire(
                        partlyCaptured ? intent.getAmountReceived() : intent.getAmount(), intent.getCurrency()),
                state,
                intent.getCustomer() == null ? null : Payer.of(intent.getCustomer(), intent.getPaymentMethod(), null),
                intent.getTransferData() == null
                        ? null
                        : intent.getTransferData().getDestination(),
                tags(intent.getMetadata(), intent.getDescription()),
                Instant.ofEpochSecond(intent.getCreated()),
                null,
                fee == null || fee == 0 ? null : StripeAmounts.fromWire(fee, intent.getCurrency()));
    }

    static ProviderEntry entry(Charge charge) {
        Kind state = switch (charge.getStatus()) {
            case "succeeded" -> Boolean.FALSE.equals(charge.getCaptured()) ? Kind.PROCESSING : Kind.PAID;
            case "pending" -> Kind.PROCESSING;
            case "failed" -> Kind.CLOSED;
            default -> throw new IllegalStateException("A Charge has a status that we do not know");
        };
        Map<String, String> metadata = requireNonNullElse(charge.getMetadata(), Map.of());
        long captured = requireNonNullElse(charge.getAmountCaptured(), 0L);
        Long fee = charge.getApplicationFeeAmount();
        return new ProviderEntry(
                requireNonNull(paymentOf(charge.getPaymentIntent(), charge.getId())),
                metadata.get(StripeApi.OUR_ID),
                PaymentKind.CHARGE,
                StripeAmounts.fromWire(captured > 0 ? captured : charge.getAmount(), charge.getCurrency()),
                state,
                Payer.of(charge.getCustomer(), charge.getPaymentMethod(), null),
                charge.getTransferData() == null
                        ? null
                        : charge.getTransferData().getDestination(),
                tags(metadata, charge.getDescription()),
                Instant.ofEpochSecond(charge.getCreated()),
                null,
                fee == null || fee == 0 ? null : StripeAmounts.fromWire(fee, charge.getCurrency()));
    }

    private static @Nullable String paymentOf(@Nullable String intentId, @Nullable String chargeId) {
        return intentId != null ? intentId : chargeId;
    }

    static ProviderEntry entry(Refund refund) {
        Kind state = switch (refund.getStatus()) {
            case "succeeded" -> Kind.PAID;
            case "pending", "requires_action" -> Kind.PROCESSING;
            case "failed", "canceled" -> Kind.CLOSED;
            default -> throw new IllegalStateException("A refund has a status that we do not know");
        };
        Map<String, String> metadata = requireNonNullElse(refund.getMetadata(), Map.of());
        return new ProviderEntry(
                requireNonNull(refund.getId()),
                metadata.get(StripeApi.OUR_ID),
                PaymentKind.REFUND,
                StripeAmounts.fromWire(refund.getAmount(), refund.getCurrency()),
                state,
                null,
                null,
                tags(metadata, null),
                Instant.ofEpochSecond(refund.getCreated()),
                paymentOf(refund.getPaymentIntent(), refund.getCharge()),
                null);
    }

    static ProviderDispute dispute(Dispute dispute) {
        String reason = requireNonNullElse(dispute.getReason(), "");
        DisputeStatus status = EnumNames.parse(DisputeStatus.class, "status", dispute.getStatus());
        return new ProviderDispute(
                requireNonNull(dispute.getId()),
                paymentOf(dispute.getPaymentIntent(), dispute.getCharge()),
                status,
                StripeAmounts.fromWire(dispute.getAmount(), dispute.getCurrency()),
                reason.matches("[a-z0-9_]{1,64}") ? reason : "general",
                Instant.ofEpochSecond(dispute.getCreated()),
                StripeAmounts.fromWire(withdrawn(dispute, status), dispute.getCurrency())
                        .amount());
    }

    /** The balance transactions are in the account's currency. If that is another one, they show only whether the amount is gone. */
    private static long withdrawn(Dispute dispute, DisputeStatus status) {
        List<BalanceTransaction> moves = dispute.getBalanceTransactions();
        if (moves == null) {
            return status.withdrawsMoney() ? dispute.getAmount() : 0;
        }
        if (moves.stream().allMatch(move -> dispute.getCurrency().equals(move.getCurrency()))) {
            return Math.max(
                    0, -moves.stream().mapToLong(BalanceTransaction::getAmount).sum());
        }
        return moves.stream().mapToInt(move -> Long.signum(move.getAmount())).sum() < 0 ? dispute.getAmount() : 0;
    }

    /** Returns the decline code if there is one, because it is more specific. */
    static @Nullable String code(StripeError error) {
        return error.getDeclineCode() != null ? error.getDeclineCode() : error.getCode();
    }

    private static @Nullable String code(PaymentIntent intent) {
        return switch (intent.getStatus()) {
            case "requires_action" -> "authentication_required";
            case "requires_capture" -> "requires_capture";
            case "requires_payment_method", "canceled" ->
                intent.getLastPaymentError() == null ? null : code(intent.getLastPaymentError());
            default -> null;
        };
    }

    /** Treats the outcome as unknown unless the object has the id and the amount of the payment that we asked about. */
    private static ProviderAnswer checked(
            ProviderEntry entry, Movement ours, boolean sameCharge, @Nullable String code) {
        boolean sameId = ours.providerId() == null
                ? ours.id().equals(entry.paymentId())
                : ours.providerId().equals(entry.providerId());
        if (sameId && sameCharge && entry.money().equals(ours.money())) {
            return new ProviderAnswer(entry.state(), entry.providerId(), code);
        }
        log.error("Stripe answered about {} with an object whose id, amount or currency differs from ours", ours.id());
        return ProviderAnswer.failure(Kind.UNKNOWN, "reply_mismatch");
    }

    /** Drops the metadata of objects that other software created, because it may contain anything. */
    private static Map<String, String> tags(Map<String, String> metadata, @Nullable String description) {
        Map<String, String> tags = new HashMap<>(metadata);
        Optional.ofNullable(description).ifPresent(memo -> tags.put("memo", memo));
        return tags.remove(StripeApi.OUR_ID) == null ? Map.of() : Map.copyOf(tags);
    }
}
