package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.ledger.Dispute;
import dev.paymentagent.ledger.FlagReason;
import dev.paymentagent.ledger.MovedAmounts;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.BankTransfer;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.payment.Rail;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A charge or a refund. Only a charge has {@code refundPending}, {@code refundable} and {@code disputed}. */
@JsonInclude(NON_NULL)
public record PaymentResponse(
        String id,
        String runId,
        PaymentStatus status,
        Charged charged,
        @JsonProperty("final") boolean isFinal,
        BigDecimal amount,
        Currency currency,
        @JsonInclude @Nullable String payee,
        @JsonInclude @Nullable String reference,
        String message,
        String provider,
        DecidedBy decidedBy,
        Instant createdAt,
        PaymentKind kind,
        String caller,
        String customer,
        BigDecimal refunded,
        @Nullable BigDecimal refundPending,
        @Nullable BigDecimal refundable,
        boolean flagged,
        @Nullable String payeeName,
        @Nullable String invoiceNumber,
        @Nullable String memo,
        @Nullable String similarTo,
        @Nullable String destination,
        @Nullable String refundOf,
        @Nullable String providerId,
        Payment.@Nullable Hold hold,
        Payment.@Nullable Review review,
        Payment.@Nullable Review resolution,
        @Nullable ProviderError providerError,
        @Nullable String declineCode,
        @Nullable String cause,
        Origin origin,
        @Nullable Instant settledAt,
        @Nullable Dispute dispute,
        @Nullable BigDecimal disputed,
        @Nullable ProviderStatus providerStatus,
        @Nullable Instant nextCheckAt,
        @Nullable FlagReason flagReason,
        @Nullable Instant payAt,
        @Nullable Instant sendBy,
        @Nullable Instant nextAttemptAt,
        @Nullable String onBehalfOf,
        @Nullable BigDecimal applicationFee,

        @JsonUnwrapped ApprovalStates.@Nullable State approval,

        @Nullable String customerName,
        @Nullable String order,
        @Nullable Map<String, String> metadata,
        ProviderOptions.@Nullable RefundReason reason,

        @Schema(description = "Present, and false, on a refund whose caller chose to take nothing back from the payee.")
        @Nullable
        Boolean reverseTransfer,

        @Schema(description = "The token that made it.") @Nullable
        String tokenId,

        @JsonUnwrapped RailFields rail,
        @Nullable String batchId,

        @Schema(description = "Of the document that it pays.") @Nullable
        String documentSha256,

        @Schema(description = "What it adds to the totals. Only in a list with moved_from, moved_to or counts_in.")
        @Nullable
        MovedAmounts moved) {
    /** How its money moves. All but the rail are left out for a payment through the provider. */
    @JsonInclude(NON_NULL)
    public record RailFields(
            Rail rail,

            @Schema(description = "Where a bank payment goes, as its file has it.") @Nullable
            BankAccount bankAccount,

            @Schema(description = "What the payee's statement shows.") @Nullable
            String remittance,

            @Nullable String bankFile) {

        static RailFields of(Payment payment) {
            PaymentTerms.Recipient recipient = payment.terms().recipient();
            BankTransfer transfer = recipient.transfer();
            return transfer == null
                    ? new RailFields(Rail.PROVIDER, null, null, null)
                    : new RailFields(
                            Rail.BANK,
                            new BankAccount(requireNonNull(recipient.destination()), transfer.holder(), transfer.bic()),
                            transfer.remittance(),
                            payment.export() == null ? null : payment.export().fileId());
        }
    }

    public enum ProviderStatus {
        PROCESSING,
        APPROVAL_REQUIRED,
        QUEUED,
        EXPORTED,
        ACCEPTED;

        public static @Nullable ProviderStatus of(Payment payment) {
            if (payment.terms().byBank() && payment.status() == PaymentStatus.PENDING) {
                return payment.export() == null ? QUEUED : payment.export().accepted() ? ACCEPTED : EXPORTED;
            }
            return payment.heldByProvider() ? APPROVAL_REQUIRED : payment.processing() ? PROCESSING : null;
        }
    }

    /** @param similarTo null if the reader may not see that payment */
    public static PaymentResponse of(
            Payment payment,
            String message,
            String provider,
            @Nullable String similarTo,
            ApprovalStates.@Nullable State approval,
            @Nullable MovedAmounts moved) {
        PaymentTerms terms = payment.terms();
        PaymentStatus status = payment.status();
        boolean isCharge = terms.kind() == PaymentKind.CHARGE;
        boolean declined = status == PaymentStatus.DECLINED;
        Schedule schedule = payment.schedule();

        return new PaymentResponse(
                payment.id(),
                terms.runId(),
                status,
                status.charged(),
                status.isFinal(),
                terms.money().amount(),
                terms.money().currency(),
                terms.payee(),
                terms.labels().reference(),
                message,
                provider,
                terms.source().decidedBy(),
                payment.createdAt(),
                terms.kind(),
                terms.caller(),
                terms.payer().customer(),
                payment.refunds().total().amount(),
                isCharge ? payment.refunds().pending().amount() : null,
                isCharge ? refundableOf(payment).amount() : null,
                payment.tracking().flagged(),
                terms.recipient().payeeName(),
                terms.labels().invoiceNumber(),
                terms.labels().memo(),
                similarTo,
                terms.recipient().destination(),
                terms.refundOf(),
                payment.providerId(),
                payment.reviews().hold(),
                payment.reviews().decision(),
                payment.reviews().resolution(),
                payment.result().providerError(),
                declined ? payment.result().code() : null,
                status.isFinal() && !declined ? payment.result().code() : null,
                terms.source().origin(),
                payment.result().settledAt(),
                payment.dispute().orElse(null),
                isCharge ? payment.disputed().amount() : null,
                ProviderStatus.of(payment),
                status == PaymentStatus.PENDING ? payment.tracking().nextCheckAt() : null,
                payment.tracking().flag(),
                schedule == null ? null : schedule.payAt(),
                schedule == null ? null : schedule.sendBy(),
                schedule == null ? null : schedule.dueAt(),
                terms.recipient().onBehalfOf(),
                isCharge && terms.recipient().applicationFee() != null
                        ? terms.recipient().applicationFee().amount()
                        : null,
                approval,
                terms.payer().customerName(),
                terms.labels().order(),
                terms.options().metadata().isEmpty() ? null : terms.options().metadata(),
                terms.options().reason(),
                terms.options().keepsTransfer() ? false : null,
                terms.source().tokenId(),
                RailFields.of(payment),
                terms.source().batchId(),
                terms.labels().document() == null
                        ? null
                        : terms.labels().document().sha256(),
                moved);
    }

    private static Money refundableOf(Payment charge) {
        return charge.terms().byBank()
                ? Money.ofMinor(0, BankAccount.EURO)
                : charge.summary().refundable();
    }
}
