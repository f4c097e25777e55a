package dev.paymentagent.agent.core;

import static dev.paymentagent.agent.core.Alternatives.possible;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Candidate;
import dev.paymentagent.agent.api.Document;
import dev.paymentagent.agent.api.Draft;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.api.Question;
import dev.paymentagent.agent.api.Question.Field;
import dev.paymentagent.agent.core.Alternatives.Offer;
import dev.paymentagent.agent.core.Alternatives.RefundPart;
import dev.paymentagent.agent.core.Alternatives.Support;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.AnswerReader;
import dev.paymentagent.agent.language.Calculations;
import dev.paymentagent.agent.language.DayReader;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides an answer in words. The order is paid only if nothing is missing once the answer is in the draft. */
final class AnswerResolver {

    private final RunContext run;
    private final AgentRequest.Answer answer;
    private final DraftBuilder draft;
    private final AnswerMerger merger;

    private AnswerResolver(RunContext run, AgentRequest.Answer answer) {
        this.run = run;
        this.answer = answer;
        this.draft = new DraftBuilder(answer.question());
        this.merger = new AnswerMerger(run, answer, draft);
    }

    static Outcome resolve(RunContext run, AgentRequest.Answer answer) {
        run.setDecidedBy(DecidedBy.RULES);
        return new AnswerResolver(run, answer).resolve();
    }

    private Outcome resolve() {
        Stream<Payee> shown = Stream.concat(Stream.ofNullable(answer.question().payee()), earlierPayees());
        if (shown.distinct().anyMatch(payee -> ChoiceResolver.hasChanged(run, payee))) {
            return ChoiceResolver.PAYEE_CHANGED;
        }
        if (mayNumberAChoice() && !DayReader.isOnlyADay(answer.text())) {
            run.setQuestion(draft.question(earlierOffers()));
            return Outcome.clarify(
                    "That could be an amount, or the place of a choice. Send the choice's id, or the amount with its currency.");
        }
        merger.merge();
        String problem = merger.problem();
        if (run.document() != null && !isWhatIsDue(draft.draft(), run.document())) {
            draft.lack(Field.CONFIRMATION);
        }
        List<Offer> fresh = alternatives().offers(run.policy());
        List<Offer> offers = fresh.isEmpty() && draft.draft().amount() == null
                ? earlierOffers().stream().filter(this::fitsDraft).toList()
                : fresh;
        if (draft.missing().isEmpty()) {
            Outcome outcome = complete(draft.draft());
            if (!(outcome instanceof Outcome.Clarify)) {
                return outcome;
            }
            problem = outcome.message();
        }
        Question question = draft.question(offers);
        run.setQuestion(question);
        return Outcome.clarify(problem.isEmpty() ? inWords(question) : problem);
    }

    /** "2" and "option two" may mean the second choice. */
    private boolean mayNumberAChoice() {
        int choices = answer.question().choices().size();
        return AnswerReader.smallNumberIn(answer.text())
                .filter(number -> number >= 1 && number <= choices)
                .isPresent();
    }

    private List<Offer> earlierOffers() {
        return answer.question().choices().stream()
                .map(choice -> new Offer(choice.intent(), choice.evidence(), Support.POSSIBLE, false))
                .toList();
    }

    private Stream<Payee> earlierPayees() {
        return answer.question().choices().stream()
                .flatMap(choice -> Stream.ofNullable(choice.intent().payee()))
                .distinct();
    }

    private boolean fitsDraft(Offer offer) {
        Draft known = draft.draft();
        return offer.intent() instanceof Intent.Refund refund
                && known.kind() != PaymentKind.CHARGE
                && (known.paymentId() == null || known.paymentId().equals(refund.paymentId()));
    }

    /** An amount that the document does not ask for is shown to the caller before it is paid. */
    private static boolean isWhatIsDue(Draft known, Document document) {
        return known.amount() == null
                || (document.amountDue() != null
                        && known.amount().compareTo(document.amountDue()) == 0
                        && (document.currency() == null || document.currency().equals(known.currency())));
    }

    /** What the draft now allows. It also notes what the order's direction makes missing, or needless. */
    private Alternatives alternatives() {
        Draft known = draft.draft();
        List<PaymentKind> kinds =
                known.kind() != null ? List.of(known.kind()) : List.of(PaymentKind.CHARGE, PaymentKind.REFUND);
        List<PaymentSummary> payments = !kinds.contains(PaymentKind.REFUND)
                        || run.document() != null
                        || (known.paymentId() == null && known.payee() == null)
                ? List.of()
                : run.charges(known.paymentId(), known.payee(), null, Alternatives.MAX_PAYMENTS);
        if (known.kind() == PaymentKind.REFUND) {
            if (draft.missing().contains(Field.PAYEE)) {
                draft.dismiss(Field.PAYEE);
                draft.lack(Field.CONFIRMATION);
            }
            if (known.paymentId() == null || payments.isEmpty()) {
                draft.lack(Field.PAYMENT_ID);
            }
        } else if (known.kind() == PaymentKind.CHARGE) {
            draft.dismiss(Field.PAYMENT_ID);
            if (known.amount() == null) {
                draft.lack(Field.AMOUNT);
            }
            // A refund that becomes a charge has named no payee, which does not mean the merchant.
            if (answer.question().draft().kind() == PaymentKind.REFUND && known.payee() == null) {
                draft.lack(Field.PAYEE);
            }
        }
        boolean inFull = known.amount() == null && !draft.missing().contains(Field.AMOUNT);
        List<RefundPart> parts = inFull
                ? List.of(new RefundPart(null))
                : Calculations.sharesIn(answer.text()).stream()
                        .map(RefundPart::new)
                        .toList();
        return new Alternatives(
                possible(kinds), amounts(known), possible(payees()), possible(payments), possible(parts));
    }

    private List<AmountCandidate> amounts(Draft known) {
        Currency currency = known.currency();
        if (known.amount() == null) {
            return known.amounts().stream()
                    .filter(one -> currency == null || one.currency() == null || currency.equals(one.currency()))
                    .map(one -> new AmountCandidate(
                            new Amount(one.amount(), one.currency() == null ? currency : one.currency()),
                            one.evidence(),
                            false))
                    .toList();
        }
        String words =
                known.sourceOf(Field.AMOUNT).map(Draft.FieldSource::words).orElse("");
        Stream<@Nullable Currency> currencies = draft.missing().contains(Field.CURRENCY)
                ? answer.question().draft().amounts().stream()
                        .map(Candidate::currency)
                        .filter(Objects::nonNull)
                        .distinct()
                : Stream.<@Nullable Currency>of(currency);
        BigDecimal amount = known.amount();
        return currencies
                .map(one -> new AmountCandidate(new Amount(amount, one), words, false))
                .toList();
    }

    private List<Optional<Payee>> payees() {
        if (!draft.missing().contains(Field.PAYEE)) {
            return List.of(Optional.ofNullable(draft.payee()));
        }

        return (merger.possiblePayees().isEmpty() ? earlierPayees() : merger.possiblePayees().stream())
                .map(Optional::of)
                .toList();
    }

    private Outcome complete(Draft known) {
        if (known.kind() == PaymentKind.REFUND) {
            Amount amount = known.amount() == null ? null : new Amount(known.amount(), known.currency());
            return run.document() != null
                    ? DocumentOrder.NOT_A_REFUND
                    : RefundResolver.ofPayment(run, requireNonNull(known.paymentId()), amount);
        }
        Optional<Money> money = Alternatives.money(
                requireNonNull(known.amount()),
                requireNonNullElse(known.currency(), run.policy().defaultCurrency()));
        if (money.isEmpty()) {
            draft.lack(Field.AMOUNT);
            return Outcome.clarify(
                    "That amount cannot be paid as it is, and nothing is rounded. What amount should be paid?");
        }
        return ChoiceResolver.resolve(run, new Intent.Charge(money.get(), draft.payee()));
    }

    static String inWords(Question question) {
        return switch (question.missing().get(0)) {
            case KIND -> "Is it \"pay\" or \"refund\"?";
            case AMOUNT -> "What is the exact amount, written like 1234.50 USD?";
            case CURRENCY -> "Which currency is it in?";
            case PAYEE -> "Who should be paid?";
            case PAYMENT_ID -> "What is the id of the payment to refund?";
            case CONFIRMATION ->
                question.choices().size() == 1
                        ? "Is the order to "
                                + question.choices().get(0).intent().describe() + "?"
                        : "What is the whole order?";
        };
    }
}
