package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Tool;
import dev.paymentagent.caller.ToolArguments;
import dev.paymentagent.caller.ToolCall;
import dev.paymentagent.decision.Alternatives.Offer;
import dev.paymentagent.decision.Alternatives.Option;
import dev.paymentagent.decision.Question.Field;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentSummary;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * How a model read an instruction. It can only pick among the orders that code has found.
 *
 * @param calls every call to pay or refund that it made in the run. One that was malformed still shows how it read the text
 * @param question its own question, if it asked one
 */
record ModelReading(
        List<Tool.Proposal> proposals,
        List<ToolCall> calls,
        @Nullable String question) {
    static final ModelReading NONE = new ModelReading(List.of(), List.of(), null);

    boolean proposes(Offer offer) {
        return proposals.stream()
                .anyMatch(proposal -> differenceOf(proposal, offer).isEmpty());
    }

    /** The first field in which the model differs from this order. A repaired call may not change the direction or the amount. */
    Optional<Field> differenceFrom(Offer offer) {
        Intent intent = offer.intent();
        if (!calls.stream().allMatch(call -> call.is(Tool.moving(intent.kind())))) {
            return Optional.of(Field.KIND);
        }
        return calls.stream()
                        .flatMap(call -> numberInAmount(call).stream())
                        .allMatch(number -> isAmountOf(offer, number))
                ? proposals.stream()
                        .flatMap(proposal -> differenceOf(proposal, offer).stream())
                        .findFirst()
                : Optional.of(Field.AMOUNT);
    }

    private static Optional<Field> differenceOf(Tool.Proposal proposal, Offer offer) {
        Intent intent = offer.intent();
        if (proposal.kind() != intent.kind()) {
            return Optional.of(Field.KIND);
        }
        if (proposal.amount() == null ? !offer.inFull() : !isAmountOf(offer, proposal.amount())) {
            return Optional.of(Field.AMOUNT);
        }
        if (proposal instanceof Tool.ProcessPayment charge) {
            return !charge.currency().equals(intent.money().currency())
                    ? Optional.of(Field.CURRENCY)
                    : Optional.of(Field.PAYEE).filter(any -> !names(charge.payee(), intent.payee()));
        }
        String given = ((Tool.RefundPayment) proposal).paymentId();
        Option<PaymentSummary> charge = requireNonNull(offer.charge());
        return Optional.of(Field.PAYMENT_ID)
                .filter(any -> !charge.value().hasId(given)
                        && !charge.value().isOfOrder(given)
                        && !Names.mentions(given, charge.words()));
    }

    private static boolean names(@Nullable String proposed, @Nullable Payee payee) {
        return payee == null ? proposed == null : proposed != null && Names.mentionsAny(proposed, payee.names());
    }

    private static boolean isAmountOf(Offer offer, BigDecimal amount) {
        return amount.compareTo(offer.intent().money().amount()) == 0;
    }

    /** The number in a call's amount, however badly it is written. It is only compared, and never paid. */
    private static Optional<BigDecimal> numberInAmount(ToolCall call) {
        return ToolArguments.parse(call)
                .map(arguments -> arguments.path("amount"))
                .filter(JsonNode::isValueNode)
                .map(amount -> amount.toString().replaceAll("[^0-9.]", ""))
                .filter(digits -> digits.matches("[0-9]{1,40}(\\.[0-9]{1,40})?"))
                .map(BigDecimal::new);
    }
}
