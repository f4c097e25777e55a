package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.api.TrustModel;
import dev.paymentagent.agent.core.Alternatives.Offer;
import dev.paymentagent.agent.core.Alternatives.Support;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;

/** Says what a model's reading of an instruction is worth: whether to ask for it, and whether the text supports it. */
final class ModelReading {

    private ModelReading() {}

    /** False if rules come first and have read it, or if no proposal could change the choices or what is paid. */
    static boolean couldMatter(RunContext run) {
        Reading reading = run.reading();
        ReasonToAsk reason = reading.reasonToAsk();
        if (run.policy().followsFirstRules()) {
            return true;
        }
        if (run.policy().skipsModelForWholeOrders() && reading.readsAsWholeOrder()) {
            return false;
        }
        if (reading.asksAboutPayments()) {
            return !PaymentAnswers.hasFilter(reading);
        }
        if (reason == null && reading.kind() == PaymentKind.CHARGE && reading.source() == null) {
            boolean unknownPayee =
                    reading.payee() != null && run.mentionedPayees().isEmpty();
            return !unknownPayee;
        }
        // This also records the payments that a refund could be of, so that a replay can follow a model that does
        // better.
        Alternatives alternatives = run.alternatives();
        if ((reason == null && reading.source() == null)
                || (reason == ReasonToAsk.NOT_UNDERSTOOD && run.policy().trust() != TrustModel.NONE)) {
            return true;
        }
        List<Offer> offers = alternatives.offers(run.policy());
        // With no known verb, the text may be a question in another language.
        return alternatives.kinds().size() > 1
                || offers.size() > 1
                || offers.stream().anyMatch(offer -> isTrusted(run, offer));
    }

    /** The offer that is the same order as the proposal, if there is one. */
    static Optional<Offer> supporting(RunContext run, Tool.Proposal proposal) {
        return run.alternatives().offers(run.policy()).stream()
                .filter(offer -> isSame(run, proposal, offer))
                .findFirst();
    }

    /** Whether this caller lets the offer be paid on the model's word. Code's own reading needs no such trust. */
    static boolean isTrusted(RunContext run, Offer offer) {
        Money money = offer.intent().money();
        return run.policy().trust() == TrustModel.SUPPORTED
                && offer.support() == Support.CERTAIN
                && run.policy()
                        .limitsFor(money.currency())
                        .filter(limits -> !money.exceeds(limits.holdAbove()))
                        .isPresent();
    }

    private static boolean isSame(RunContext run, Tool.Proposal proposal, Offer offer) {
        Intent intent = offer.intent();
        BigDecimal amount = proposal.amount();
        if (proposal.kind() != intent.kind()
                || (amount == null
                        ? !offer.inFull()
                        : amount.compareTo(intent.money().amount()) != 0)) {
            return false;
        }
        if (proposal instanceof Tool.ProcessPayment charge) {
            Payee payee = intent.payee();
            boolean samePayee = charge.payee() == null
                    ? payee == null
                    : (payee != null
                            && TextAlternatives.namedIn(charge.payee(), run.mentionedPayees())
                                    .equals(List.of(payee)));
            return samePayee && charge.currency().equals(intent.money().currency());
        }
        return ((Tool.RefundPayment) proposal).paymentId().equals(intent.refundOf());
    }
}
