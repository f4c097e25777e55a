package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Document;
import dev.paymentagent.decision.Fallback;
import dev.paymentagent.decision.Intent;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.InvoiceCopies;
import dev.paymentagent.ledger.PaymentOrder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.TransferReversals;
import dev.paymentagent.payment.BankTransfer;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderOptions;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns what the agent decided into the order that the ledger takes. */
@Component
class OrderFactory {
    private final PaymentRepository payments;
    private final TransferReversals reversals;
    private final CheckoutCharges checkoutCharges;
    private final PaymentProvider provider;
    private final CompanyAccount company;

    OrderFactory(
            PaymentRepository payments,
            TransferReversals reversals,
            CheckoutCharges checkoutCharges,
            PaymentProvider provider,
            CompanyAccount company) {
        this.payments = payments;
        this.reversals = reversals;
        this.checkoutCharges = checkoutCharges;
        this.provider = provider;
        this.company = company;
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
        Run.Source origin = decided.submission().origin();
        PaymentTerms.Source source = new PaymentTerms.Source(
                decided.submission().key(),
                decided.decision().decidedBy(),
                Origin.SERVICE,
                request.scope() == null ? null : request.scope().tokenId(),
                false,
                origin.entrance() == Entrance.BATCH ? origin.parentId() : null);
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
        Labels ofCharge = new Labels(
                labels.reference(),
                labels.referenceHash(),
                number,
                InvoiceCopies.hash(intent.payeeId(), number),
                labels.memo(),
                paid,
                optionsOf(request).metadata().get(provider.orderKey()));
        boolean byBank = request.railOf(intent) == Rail.BANK;
        return new PaymentTerms(
                decided.id(),
                request.caller(),
                PaymentKind.CHARGE,
                intent.money(),
                byBank ? Payer.ofCompany(company.require()) : requireNonNull(request.payer()),
                byBank
                        ? bankRecipient(requireNonNull(intent.payee()), ofCharge, document)
                        : PaymentTerms.Recipient.of(intent.payee(), intent.money()),
                null,
                ofCharge,
                source);
    }

    /** The account is the directory's. A document gives only the reference to quote. */
    private static PaymentTerms.Recipient bankRecipient(Payee payee, Labels labels, @Nullable Document document) {
        return PaymentTerms.Recipient.byBank(
                payee,
                BankTransfer.to(
                        requireNonNull(payee.bankAccount()),
                        labels,
                        document == null ? null : document.notes().paymentReference()));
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
            case REST, MCP, BATCH, IMPORT, CHECK -> PaymentOrder.Purpose.PAYMENT;
        };
    }
}
