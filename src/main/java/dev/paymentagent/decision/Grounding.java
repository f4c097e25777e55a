package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.language.Amount;
import dev.paymentagent.language.Doubt;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.Reading;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Words;
import dev.paymentagent.run.Intent;
import dev.paymentagent.run.Ruling;
import dev.paymentagent.run.Tool;
import dev.paymentagent.run.Trip;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Holds a model's proposal against the text. What is paid is always the text's own reading; the model only agrees. */
final class Grounding {

    /** Either a ruling, or a problem that the model may repair. */
    sealed interface Result {}

    record Settled(Ruling ruling) implements Result {}

    record Ungrounded(String problem) implements Result {}

    private Grounding() {}

    static Result check(Deliberation run, Proposal proposal) {
        Reading reading = run.reading();
        Doubt doubt = reading.doubt();
        // No repair is offered, since it is the text that forbids paying.
        if (doubt != null && doubt.vetoesModel()) {
            return new Settled(Ruling.clarify(run.trip(Trip.of(
                    "output:grounding",
                    "text_vetoes_payment",
                    Words.of(doubt),
                    "order",
                    Trip.Action.STOP,
                    doubt.question()))));
        }
        if (proposal.kind() != reading.kind()) {
            return new Ungrounded(
                    "the text calls for " + Tool.moving(reading.kind()).toolName());
        }
        return proposal.kind() == PaymentKind.CHARGE ? charge(run, proposal) : refund(run, proposal);
    }

    private static Result charge(Deliberation run, Proposal proposal) {
        Amount stated = run.reading().amount();
        if (stated == null || !sameAmount(stated, proposal)) {
            return new Ungrounded("the amount is not the one that the text states");
        }
        if (!requireNonNullElse(stated.currency(), run.policy().defaultCurrency())
                .equals(proposal.currency())) {
            return new Ungrounded("the currency is not the one that the text states");
        }
        String statedPayee = run.reading().payee();
        String proposedPayee = proposal.payee();
        if (statedPayee != null) {
            Ruling ruling = RulesReader.charge(run, statedPayee);
            return ruling.intent() == null || names(run, proposedPayee, statedPayee, ruling.intent())
                    ? new Settled(ruling)
                    : new Ungrounded("the payee is not the one that the text names");
        }
        if (proposedPayee != null) {
            // Where the grammar read the whole order and saw no payee, a name in the text is something else.
            if (run.reading().doubt() == null || !Names.mentions(run.text(), proposedPayee)) {
                return new Ungrounded("the text does not name that payee");
            }
            List<Payee> mentioned = Directory.mentionedIn(run);
            if (mentioned.size() > 1) {
                return new Settled(
                        Retrieval.ask(run, mentioned, "The text mentions several payees. Who should be paid?"));
            }
        }
        return new Settled(heldIfANameMayBeLost(run, RulesReader.charge(run, proposedPayee)));
    }

    /** In "compensate bob $50", only the model's silence would say that the money is the merchant's. */
    private static Ruling heldIfANameMayBeLost(Deliberation run, Ruling ruling) {
        List<String> stray = run.reading().strayWords();
        if (ruling.intent() == null || ruling.intent().payee() != null || stray.isEmpty()) {
            return ruling;
        }
        String reason = "The model named no payee, and code cannot tell whether the text names one.";
        return ruling.held(
                run.trip(Trip.of("output:grounding", "unread_words", stray.size(), 0, Trip.Action.ESCALATE, reason)));
    }

    private static boolean names(Deliberation run, @Nullable String proposed, String stated, Intent intent) {
        return proposed != null
                && (Names.key(proposed).equals(Names.key(stated))
                        || Directory.named(run, proposed).equals(List.of(requireNonNull(intent.payee()))));
    }

    private static Result refund(Deliberation run, Proposal proposal) {
        Amount stated = run.reading().amount();
        if (stated != null && !sameAmount(stated, proposal)) {
            return new Ungrounded("the amount is not the one that the text states");
        }
        String singleMatch = run.turns().stream()
                .flatMap(turn -> turn.singleMatch().stream())
                .filter(id -> Objects.equals(id, proposal.paymentId()))
                .findFirst()
                .orElse(null);
        Ruling ruling = Refunds.fromText(run, singleMatch);
        Intent intent = ruling.intent();
        if (intent != null && !Objects.equals(intent.refundOf(), proposal.paymentId())) {
            return new Ungrounded("the payment is neither named in the text nor the single match of a look-up");
        }
        if (intent != null
                && proposal.amount() != null
                && proposal.amount().compareTo(intent.money().amount()) != 0) {
            return new Ungrounded("the text states no such amount");
        }
        return new Settled(ruling);
    }

    private static boolean sameAmount(Amount stated, Proposal proposal) {
        return proposal.amount() != null && proposal.amount().compareTo(stated.value()) == 0;
    }
}
