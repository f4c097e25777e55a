package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Document;
import dev.paymentagent.decision.Fallback;
import dev.paymentagent.decision.Intent;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.InvoiceCopies;
import dev.paymentagent.ledger.PaymentOrder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.TransferReversals;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Submission;
import org.springframework.stereotype.Component;

/** Turns what the agent decided into the order that the ledger takes. */
@Component
class OrderFactory {
    private final PaymentRepository payments;
    private final TransferReversals reversals;
    private final CheckoutCharges checkoutCharges;
    private final PaymentProvider provider;

    OrderFactory(
            PaymentRepository payments,
            TransferReversals reversals,
            CheckoutCharges checkoutCharges,
            PaymentProvider provider) {
        this.payments = payments;
        this.reversals = reversals;
        this.checkoutCharges = checkoutCharges;
        this.provider = provider;
    }

    PaymentOrder orderOf(DecidedRun decided, Outcome.Payable outcome) {
        AgentRequest request = decided.request();
        return new PaymentOrder(
                termsOf(decided, outcome.intent()).with(optionsOf(request)),
                dispatchOf(decided),
                request.payAt(),
                request.details().waitUpTo(),
                outcome instanceof Outcome.Hold ? outcome.message() : null,
                decided.submission().holdReason(),
                request.command() instanceof AgentRequest.Instruction
                        || request.command() instanceof AgentRequest.Answer,
                purposeOf(decided.submission()),
                request.scope());
    }

    private PaymentTerms termsOf(DecidedRun decided, Intent intent) {
        AgentRequest request = decided.request();
        Labels labels = Labels.of(request.reference(), request.details().memo());
        PaymentTerms.Source source = new PaymentTerms.Source(
                decided.submission().key(),
                decided.decision().decidedBy(),
                Origin.SERVICE,
                request.scope() == null ? null : request.scope().tokenId(),
                false);
        if (intent instanceof Intent.Refund refund) {
            return refundTerms(decided, refund, labels, source);
        }
        Document document = decided.decision().document();
        String stated = request.details().invoiceNumber() != null
                ? request.details().invoiceNumber()
                : decided.decision().invoiceNumber();
        String number = stated != null || document == null ? stated : document.number();
        Labels.PaidDocument paid = document == null
                ? null
                : new Labels.PaidDocument(
                        document.sha256(),
                        number == null || (stated == null && document.notes().numberGuessed()),
                        document.notes().year());
        return new PaymentTerms(
                decided.id(),
                request.caller(),
                PaymentKind.CHARGE,
                intent.money(),
                requireNonNull(request.payer()),
                PaymentTerms.Recipient.of(intent.payee(), intent.money()),
                null,
                new Labels(
                        labels.reference(),
                        labels.referenceHash(),
                        number,
                        InvoiceCopies.hash(intent.payeeId(), number),
                        labels.memo(),
                        paid,
                        optionsOf(request).metadata().get(provider.orderKey())),
                source);
    }

    private PaymentTerms refundTerms(
            DecidedRun decided, Intent.Refund refund, Labels labels, PaymentTerms.Source source) {
        AgentRequest request = decided.request();
        boolean fromPayee = !optionsOf(request).keepsTransfer();
        String id = refund.paymentId();
        return payments.withEitherId(id)
                .map(charge -> charge.refundTerms(
                        decided.id(),
                        request.caller(),
                        refund.money(),
                        fromPayee && reversals.unusedMinorUnits(charge, decided.id()) == 0,
                        labels,
                        source))
                .orElseGet(() -> checkoutCharges
                        .preview(request, id)
                        .refund(
                                new PaymentTerms.RefundedCharge(id, id),
                                decided.id(),
                                request.caller(),
                                refund.money(),
                                fromPayee,
                                labels,
                                source));
    }

    private static ProviderOptions optionsOf(AgentRequest request) {
        return requireNonNullElse(request.details().options(), ProviderOptions.NONE);
    }

    private static PaymentOrder.Dispatch dispatchOf(DecidedRun decided) {
        Fallback fallback = decided.decision().fallback();
        if (decided.request().payAt() != null) {
            return PaymentOrder.Dispatch.AT_PAY_TIME;
        }
        return fallback == null
                ? PaymentOrder.Dispatch.NOW
                : switch (fallback.name()) {
                    case WAIT_FOR_PROVIDER -> PaymentOrder.Dispatch.WHEN_PROVIDER_IS_BACK;
                    case APPROVAL_ONLY -> PaymentOrder.Dispatch.ONLY_IF_HELD;
                    case FAIL_CLOSED, FALLBACK_MODEL, RULES_READER, WITHOUT_TOOL, HUMAN_REVIEW ->
                        PaymentOrder.Dispatch.NOW;
                };
    }

    /** A workflow's step cannot be a refund by id, so only a rollback is one. */
    private static PaymentOrder.Purpose purposeOf(Submission submission) {
        return switch (submission.origin().entrance()) {
            case PREVIEW -> PaymentOrder.Purpose.PREVIEW;
            case WORKFLOW ->
                submission.request().command() instanceof AgentRequest.Refund
                        ? PaymentOrder.Purpose.ROLLBACK
                        : PaymentOrder.Purpose.WORKFLOW_STEP;
            case REST, MCP, IMPORT, CHECK -> PaymentOrder.Purpose.PAYMENT;
        };
    }
}
