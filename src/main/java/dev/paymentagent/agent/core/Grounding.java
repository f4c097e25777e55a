package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.api.Choice;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.ToolArguments;
import dev.paymentagent.agent.api.ToolCall;
import dev.paymentagent.agent.api.TrustModel;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.EnumNames;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Checks a model's proposal against the text. What is paid always comes from the text, and the model can only choose. */
final class Grounding {

    sealed interface Result {}

    /** The model and the text do not conflict. The outcome may still be a question or a refusal. */
    record Settled(Outcome outcome) implements Result {}

    /** The model and code read the text differently. Either may be right, so the caller is asked. */
    enum Disagreement implements Result {
        DIRECTION(Question.Field.KIND, "This could be a payment or a refund. Is it \"pay\" or \"refund\"?"),
        AMOUNT(
                Question.Field.AMOUNT,
                "The amount can be read in more than one way. What is the exact total, written like 1234.50 USD?"),
        CURRENCY(
                Question.Field.CURRENCY,
                "The currency can be read in more than one way. What is the amount, written like 1234.50 USD?"),
        PAYEE(Question.Field.PAYEE, "The payee can be read in more than one way. Who, if anyone, should be paid?"),
        PAYMENT(
                Question.Field.PAYMENT_ID,
                "The payment can be read in more than one way. What is the id of the payment to refund?");

        private final Question.Field field;
        private final String question;

        Disagreement(Question.Field field, String question) {
            this.field = field;
            this.question = question;
        }

        /** The model gets no second try. Told that it was wrong, it would agree with code even where code is wrong. */
        Outcome ask(RunContext run) {
            run.setDisputed(field);
            return run.clarify(Brake.READINGS_DIFFER.trip(EnumNames.of(this), "agreement", question));
        }
    }

    private Grounding() {}

    static Result check(RunContext run, Tool.Proposal proposal) {
        return trusted(run, proposal).<Result>map(Settled::new).orElseGet(() -> againstReading(run, proposal));
    }

    /** The proposal, if the text supports it and the caller trusts the model that far. */
    private static Optional<Outcome> trusted(RunContext run, Tool.Proposal proposal) {
        if (run.policy().trust() != TrustModel.SUPPORTED
                || run.riskClass() == RiskClass.READS
                || conflictWithEarlierCalls(run, proposal.kind(), proposal.amount())
                        .isPresent()) {
            return Optional.empty();
        }
        return ModelReading.supporting(run, proposal)
                .filter(offer -> ModelReading.isTrusted(run, offer))
                .map(offer -> {
                    run.record("trusted", Choice.of(offer.intent(), offer.evidence()));
                    return ChoiceResolver.resolve(run, offer.intent());
                });
    }

    private static Result againstReading(RunContext run, Tool.Proposal proposal) {
        ReasonToAsk reason = run.reading().reasonToAsk();
        if (reason != null && (reason.forbidsPayment() || run.policy().trust() == TrustModel.NONE)) {
            return new Settled(run.clarify(Brake.TEXT_FORBIDS_PAYMENT.trip(
                    EnumNames.of(reason), "order", run.analysis().question())));
        }
        if (proposal.kind() != run.reading().kind()) {
            return Disagreement.DIRECTION;
        }
        Optional<Disagreement> earlier = conflictWithEarlierCalls(run, proposal.kind(), proposal.amount());
        if (earlier.isPresent()) {
            return earlier.get();
        }
        return proposal instanceof Tool.ProcessPayment charge
                ? charge(run, charge)
                : refund(run, (Tool.RefundPayment) proposal);
    }

    /** Checks the rules reader's proposal against what the model had said before it failed. */
    static Outcome checkAgainstEarlierCalls(RunContext run, Outcome.Payable proposal) {
        Intent intent = proposal.intent();
        return conflictWithEarlierCalls(run, intent.kind(), intent.money().amount())
                .map(conflict -> conflict.ask(run))
                .orElse(proposal);
    }

    /** A call that was rejected as malformed still shows how the model read the text. A repair may not change that. */
    private static Optional<Disagreement> conflictWithEarlierCalls(
            RunContext run, PaymentKind kind, @Nullable BigDecimal amount) {
        if (run.policy().followsFirstRules()) {
            return Optional.empty();
        }
        List<ToolCall> earlier = run.toolCalls().filter(ToolCall::movesMoney).toList();
        if (!earlier.stream().allMatch(call -> call.is(Tool.moving(kind)))) {
            return Optional.of(Disagreement.DIRECTION);
        }
        boolean sameAmount = earlier.stream()
                .flatMap(call -> numberInAmount(call).stream())
                .allMatch(number -> equal(amount, number));
        return sameAmount ? Optional.empty() : Optional.of(Disagreement.AMOUNT);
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

    private static Result charge(RunContext run, Tool.ProcessPayment proposal) {
        Amount stated = run.reading().amount();
        if (stated == null || !equal(proposal.amount(), stated.value())) {
            return Disagreement.AMOUNT;
        }
        if (!stated.currencyOr(run.policy().defaultCurrency()).equals(proposal.currency())) {
            return Disagreement.CURRENCY;
        }
        String statedPayee = run.reading().payee();
        return statedPayee == null
                ? withNoStatedPayee(run, proposal.payee())
                : withStatedPayee(run, statedPayee, proposal.payee());
    }

    private static Result withStatedPayee(RunContext run, String stated, @Nullable String proposed) {
        Outcome outcome = RulesReader.charge(run, stated);
        if (!(outcome instanceof Outcome.Payable payable)) {
            return new Settled(outcome);
        }
        boolean samePayee = proposed != null
                && (Names.key(proposed).equals(Names.key(stated))
                        || run.payeesNamed(proposed)
                                .equals(List.of(requireNonNull(payable.intent().payee()))));
        return samePayee ? new Settled(outcome) : Disagreement.PAYEE;
    }

    private static Result withNoStatedPayee(RunContext run, @Nullable String proposed) {
        if (proposed != null) {
            // If the grammar parsed the whole order and found no payee, a name in the text is not the payee.
            if (run.reading().reasonToAsk() == null || !Names.mentions(run.text(), proposed)) {
                return Disagreement.PAYEE;
            }
            List<Payee> mentioned = run.mentionedPayees();
            if (mentioned.size() > 1) {
                return new Settled(run.askToChoose(mentioned, "The text mentions several payees. Who should be paid?"));
            }
        }
        return new Settled(RulesReader.charge(run, proposed).ifPayable(charge -> holdIfPayeeMayBeMissed(run, charge)));
    }

    /** In "compensate bob $50" the grammar finds no payee. If the model names none either, a person must check. */
    private static Outcome holdIfPayeeMayBeMissed(RunContext run, Outcome.Payable charge) {
        List<String> strayWords = run.reading().strayWords();
        if (charge.intent().payee() != null || strayWords.isEmpty()) {
            return charge;
        }
        String reason = "The model named no payee, and code cannot tell whether the text names one.";
        run.trip(Brake.UNPARSED_WORDS.trip(strayWords.size(), 0, reason));
        return charge.held(reason);
    }

    private static Result refund(RunContext run, Tool.RefundPayment proposal) {
        Amount stated = run.reading().amount();
        if (stated != null && !equal(proposal.amount(), stated.value())) {
            return Disagreement.AMOUNT;
        }
        boolean found = run.turns().stream()
                .flatMap(turn -> turn.singleMatch().stream())
                .anyMatch(proposal.paymentId()::equals);
        Outcome outcome = RefundResolver.fromText(run, found ? proposal.paymentId() : null);
        if (outcome instanceof Outcome.Payable refund) {
            if (!proposal.paymentId().equals(refund.intent().refundOf())) {
                return Disagreement.PAYMENT;
            }
            if (proposal.amount() != null
                    && !equal(proposal.amount(), refund.intent().money().amount())) {
                return Disagreement.AMOUNT;
            }
        }
        return new Settled(outcome);
    }

    private static boolean equal(@Nullable BigDecimal proposed, BigDecimal other) {
        return proposed != null && proposed.compareTo(other) == 0;
    }
}
