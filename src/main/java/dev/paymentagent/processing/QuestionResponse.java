package dev.paymentagent.processing;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.decision.Choice;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Draft;
import dev.paymentagent.decision.Intent;
import dev.paymentagent.decision.Question;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code POST /runs/{id}/answer} can answer. Its fields appear directly in a problem, a preview and a run. */
record QuestionResponse(List<Question.Field> missing, Draft draft, List<ChoiceResponse> choices) {

    /** For a preview that found no order. */
    static final QuestionResponse NONE = new QuestionResponse(
            List.of(), new Draft(null, null, null, null, null, List.of(), 1, List.of()), List.of());

    @JsonInclude(NON_NULL)
    public record ChoiceResponse(
            String id,
            CompleteOrder order,
            @Nullable String payeeName,
            @Nullable String customer,
            @Nullable String customerName,
            @Nullable ChargeResponse charge,
            String evidence) {}

    /**
     * @param payee null for the merchant, and for a refund
     * @param paymentId the provider's id, if the ledger does not have the charge yet
     */
    public record CompleteOrder(
            PaymentKind kind,
            BigDecimal amount,
            Currency currency,
            @Nullable String payee,
            @JsonInclude(NON_NULL) @Nullable String paymentId,
            @JsonInclude(NON_NULL) @Nullable Instant payAt) {}

    public static @Nullable QuestionResponse of(@Nullable Decision decision) {
        Question question = decision == null ? null : decision.question();
        return question == null
                ? null
                : new QuestionResponse(
                        question.missing(),
                        question.draft(),
                        question.choices().stream()
                                .map(QuestionResponse::choice)
                                .toList());
    }

    private static ChoiceResponse choice(Choice choice) {
        Intent intent = choice.intent();
        Payee payee = intent.payee();
        ChargeResponse charge = choice.charge() == null ? null : ChargeResponse.of(choice.charge());
        return new ChoiceResponse(
                choice.id(),
                new CompleteOrder(
                        intent.kind(),
                        intent.money().amount(),
                        intent.money().currency(),
                        intent.payeeId(),
                        intent.refundOf(),
                        choice.payAt()),
                payee == null ? null : payee.name(),
                choice.customer(),
                charge != null
                        ? charge.customerName()
                        : choice.payer() == null ? null : choice.payer().customerName(),
                charge,
                choice.evidence());
    }
}
