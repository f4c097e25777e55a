package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.ToolCall;
import dev.paymentagent.agent.language.Amount;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.EnumNames;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds a model's proposal against the text. What is paid is always the text's own reading; the model only agrees. */
final class Grounding {

    sealed interface Result {}

    record Settled(Outcome ruling) implements Result {}

    /** The model and code read the text differently. Either may be right, so the caller is asked. */
    enum Disagreement implements Result {
        DIRECTION("This could be a payment or a refund. Is it \"pay\" or \"refund\"?"),
        AMOUNT("The amount can be read in more than one way. What is the exact total, written like 1234.50 USD?"),
        CURRENCY("The currency can be read in more than one way. What is the amount, written like 1234.50 USD?"),
        PAYEE("The payee can be read in more than one way. Who, if anyone, should be paid?"),
        PAYMENT("The payment can be read in more than one way. What is the id of the payment to refund?");

        private final String question;

        Disagreement(String question) {
            this.question = question;
        }

        /** There is no second try. A model that is told it was wrong agrees with code, even where code is wrong. */
        Outcome ask(RunContext run) {
            return Outcome.clarify(run.trip(BrakeTrip.of(
                    "output:grounding",
                    "readings_differ",
                    EnumNames.of(this),
                    "agreement",
                    BrakeTrip.Action.ESCALATE,
                    question)));
        }
    }

    private Grounding() {}

    static Result check(RunContext run, Proposal proposal) {
        Reading reading = run.reading();
        ReasonToAsk doubt = reading.reasonToAsk();
        // No repair is offered, since it is the text that forbids paying.
        if (doubt != null && doubt.forbidsPayment()) {
            return new Settled(Outcome.clarify(run.trip(BrakeTrip.of(
                    "output:grounding",
                    "text_vetoes_payment",
                    EnumNames.of(doubt),
                    "order",
                    BrakeTrip.Action.STOP,
                    doubt.question()))));
        }
        if (proposal.kind() != reading.kind()) {
            return Disagreement.DIRECTION;
        }
        Optional<Disagreement> earlier = changeOfMind(run, proposal.kind(), proposal.amount());
        if (earlier.isPresent()) {
            return earlier.get();
        }
        return proposal.kind() == PaymentKind.CHARGE ? charge(run, proposal) : refund(run, proposal);
    }

    /** A call that was turned away for its form still shows what the model read. A repair may not change that. */
    static Optional<Disagreement> changeOfMind(RunContext run, PaymentKind kind, @Nullable BigDecimal amountNow) {
        if (run.policy().followsFirstRules()) {
            return Optional.empty();
        }
        List<ToolCall> earlier = run.turns().stream()
                .flatMap(turn -> turn.exchange().calls().stream())
                .filter(Proposal::movesMoney)
                .toList();
        if (earlier.stream()
                .anyMatch(call -> !call.name().equals(Tool.moving(kind).toolName()))) {
            return Optional.of(Disagreement.DIRECTION);
        }
        return earlier.stream()
                .flatMap(call -> Proposal.amountIn(call).stream())
                .filter(amount -> amountNow == null || amount.compareTo(amountNow) != 0)
                .findFirst()
                .map(other -> Disagreement.AMOUNT);
    }

    private static Result charge(RunContext run, Proposal proposal) {
        Amount stated = run.reading().amount();
        if (stated == null || !sameAmount(stated, proposal)) {
            return Disagreement.AMOUNT;
        }
        if (!requireNonNullElse(stated.currency(), run.policy().defaultCurrency())
                .equals(proposal.currency())) {
            return Disagreement.CURRENCY;
        }
        String statedPayee = run.reading().payee();
        String proposedPayee = proposal.payee();
        if (statedPayee != null) {
            Outcome ruling = RulesReader.charge(run, statedPayee);
            return ruling.intent() == null || names(run, proposedPayee, statedPayee, ruling.intent())
                    ? new Settled(ruling)
                    : Disagreement.PAYEE;
        }
        if (proposedPayee != null) {
            // Where the grammar read the whole order and saw no payee, a name in the text is something else.
            if (run.reading().reasonToAsk() == null || !Names.mentions(run.text(), proposedPayee)) {
                return Disagreement.PAYEE;
            }
            List<Payee> mentioned = run.mentionedPayees();
            if (mentioned.size() > 1) {
                return new Settled(
                        RetrievalBrake.ask(run, mentioned, "The text mentions several payees. Who should be paid?"));
            }
        }
        return new Settled(heldIfANameMayBeLost(run, RulesReader.charge(run, proposedPayee)));
    }

    /** In "compensate bob $50", only the model's silence would say that the money is the merchant's. */
    private static Outcome heldIfANameMayBeLost(RunContext run, Outcome ruling) {
        List<String> stray = run.reading().strayWords();
        if (ruling.intent() == null || ruling.intent().payee() != null || stray.isEmpty()) {
            return ruling;
        }
        String reason = "The model named no payee, and code cannot tell whether the text names one.";
        return ruling.held(run.trip(
                BrakeTrip.of("output:grounding", "unread_words", stray.size(), 0, BrakeTrip.Action.ESCALATE, reason)));
    }

    private static boolean names(RunContext run, @Nullable String proposed, String stated, Intent intent) {
        return proposed != null
                && (Names.key(proposed).equals(Names.key(stated))
                        || PayeeResolver.named(run, proposed).equals(List.of(requireNonNull(intent.payee()))));
    }

    private static Result refund(RunContext run, Proposal proposal) {
        Amount stated = run.reading().amount();
        if (stated != null && !sameAmount(stated, proposal)) {
            return Disagreement.AMOUNT;
        }
        String singleMatch = run.turns().stream()
                .flatMap(turn -> turn.singleMatch().stream())
                .filter(id -> Objects.equals(id, proposal.paymentId()))
                .findFirst()
                .orElse(null);
        Outcome ruling = RefundResolver.fromText(run, singleMatch);
        Intent intent = ruling.intent();
        if (intent != null && !Objects.equals(intent.refundOf(), proposal.paymentId())) {
            return Disagreement.PAYMENT;
        }
        if (intent != null
                && proposal.amount() != null
                && proposal.amount().compareTo(intent.money().amount()) != 0) {
            return Disagreement.AMOUNT;
        }
        return new Settled(ruling);
    }

    private static boolean sameAmount(Amount stated, Proposal proposal) {
        return proposal.amount() != null && proposal.amount().compareTo(stated.value()) == 0;
    }
}
