package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.amounts.AmountScanner;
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
import dev.paymentagent.agent.core.Alternatives.Option;
import dev.paymentagent.agent.core.Alternatives.RefundPart;
import dev.paymentagent.agent.core.Alternatives.Support;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.AmountCandidates;
import dev.paymentagent.agent.language.Analysis;
import dev.paymentagent.agent.language.AnswerReader;
import dev.paymentagent.agent.language.Calculations;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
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

/**
 * Adds an answer in words to the conversation's draft. The order is paid only if code reads the whole answer, and nothing
 * is missing after it. No model is asked, and the texts of the turns are never joined.
 */
final class AnswerResolver {

    private static final int MAX_PAYMENTS = 3;

    private final RunContext run;
    private final AgentRequest.Answer answer;
    private final DraftBuilder draft;
    private final Currency defaultCurrency;
    private List<Payee> possiblePayees = List.of();
    private String problem = "";

    private AnswerResolver(RunContext run, AgentRequest.Answer answer) {
        this.run = run;
        this.answer = answer;
        this.draft = new DraftBuilder(answer.question());
        // "$" means the dollar that the conversation is already in.
        this.defaultCurrency = requireNonNullElse(
                answer.question().draft().currency(), run.policy().defaultCurrency());
    }

    static Outcome resolve(RunContext run, AgentRequest.Answer answer) {
        run.setDecidedBy(DecidedBy.RULES);
        return new AnswerResolver(run, answer).resolve();
    }

    private Outcome resolve() {
        Question asked = answer.question();
        Stream<Payee> shown = Stream.concat(
                Stream.ofNullable(asked.payee()),
                asked.choices().stream()
                        .flatMap(choice -> Stream.ofNullable(choice.intent().payee())));
        if (shown.distinct().anyMatch(payee -> ChoiceResolver.hasChanged(run, payee))) {
            return ChoiceResolver.PAYEE_CHANGED;
        }
        if (mayNumberAChoice()) {
            run.setQuestion(draft.question(earlierOffers()));
            return Outcome.clarify(
                    "That could be an amount, or the place of a choice. Send the choice's id, or the amount with its currency.");
        }
        Optional<PaymentKind> direction = AnswerReader.directionIn(answer.text());
        if (direction.isPresent()) {
            draft.setKind(direction.get());
        } else if (AnswerReader.saysYes(answer.text())) {
            // The question was not one for yes or no, so the only choice is spelled out first.
            if (asked.choices().size() == 1) {
                draft.set(
                        asked.choices().get(0).intent(), asked.choices().get(0).evidence());
                draft.lack(Field.CONFIRMATION);
            }
        } else if (!readAsCurrency()) {
            readAsOrder();
        }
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

    private boolean readAsCurrency() {
        if (!draft.missing().contains(Field.CURRENCY)) {
            return false;
        }
        List<Currency> named =
                AmountScanner.currenciesNamedBy(answer.text(), run.policy().defaultCurrency());
        if (named.size() != 1) {
            return false;
        }
        draft.setCurrency(named.get(0));
        return true;
    }

    private void readAsOrder() {
        List<Payee> mentioned = run.mentionedPayees();
        List<String> names =
                mentioned.stream().flatMap(payee -> payee.names().stream()).toList();
        Analysis alone = OrderReader.analyse(answer.text(), defaultCurrency, names);
        String order = AnswerReader.asOrder(answer.text(), draft.draft().kind(), alone);
        boolean hasVerb = order.equals(answer.text());
        Analysis analysis = hasVerb ? alone : OrderReader.analyse(order, defaultCurrency, names);
        Reading reading = analysis.reading();
        ReasonToAsk reason = reading.reasonToAsk();
        boolean whole = analysis.understood()
                && reading.source() == null
                && (reason == null || (reason == ReasonToAsk.NO_AMOUNT && analysis.clearApartFromAmount()));
        if (whole && hasVerb && reason == null && isComplete(reading)) {
            // The caller has stated the order afresh, so earlier doubts about it are settled.
            draft.dismiss(Field.CONFIRMATION);
        }
        if (hasVerb || !reading.paymentIds().isEmpty()) {
            draft.setKind(reading.kind());
        }
        boolean gaveAmount = readAmount(order, analysis, whole);
        if (whole
                && hasVerb
                && reading.kind() == PaymentKind.REFUND
                && !gaveAmount
                && draft.missing().contains(Field.AMOUNT)) {
            // It now asks for everything, where the earlier turn spoke of a part.
            draft.refundInFull();
            draft.lack(Field.CONFIRMATION);
        }
        readPayee(reading, mentioned, whole);
        if (reading.paymentIds().size() == 1) {
            draft.setPaymentId(reading.paymentIds().get(0));
        }
        boolean gaveNothing =
                !gaveAmount && reading.payee() == null && reading.paymentIds().isEmpty();
        if (!whole || gaveNothing) {
            draft.lack(Field.CONFIRMATION);
            problem = reason != null && reason.forbidsPayment() && reason != ReasonToAsk.NO_AMOUNT
                    ? analysis.question()
                    : problem;
        }
    }

    private boolean isComplete(Reading order) {
        if (order.kind() == PaymentKind.REFUND) {
            return !order.paymentIds().isEmpty();
        }
        return order.payee() != null || (draft.payee() == null && run.document() == null);
    }

    private boolean readAmount(String order, Analysis analysis, boolean whole) {
        List<AmountCandidate> amounts = AmountCandidates.in(order, analysis, defaultCurrency);
        if (amounts.isEmpty()) {
            return false;
        }
        if (!whole || analysis.reading().amount() == null) {
            boolean currencyUnknown = draft.missing().contains(Field.CURRENCY)
                    && amounts.stream().allMatch(one -> one.amount().currency() == null);
            draft.offerAmounts(amounts, defaultCurrency);
            if (currencyUnknown) {
                draft.lack(Field.CURRENCY);
            }
            draft.lack(Field.CONFIRMATION);
            return true;
        }
        Amount amount = analysis.reading().amount();
        if (amount.currency() != null) {
            draft.setCurrency(amount.currency());
        }
        draft.setAmount(amount.value(), analysis.amounts().getOrDefault(amount, answer.text()));
        return true;
    }

    private void readPayee(Reading reading, List<Payee> mentioned, boolean whole) {
        String stated = reading.payee();
        List<Payee> named = stated == null ? List.of() : run.payeesNamed(stated);
        possiblePayees = named.isEmpty() ? mentioned : named;
        if (possiblePayees.size() == 1) {
            draft.setPayee(possiblePayees.get(0), requireNonNullElse(stated, answer.text()));
            if (named.isEmpty()) {
                draft.lack(Field.CONFIRMATION);
            }
        } else if (!possiblePayees.isEmpty()
                || (stated != null
                        && whole
                        && draft.payee() == null
                        && draft.draft().kind() != PaymentKind.REFUND)) {
            draft.lack(Field.PAYEE);
            problem = possiblePayees.isEmpty()
                    ? "\"" + stated + "\" is not in the payee directory. Who should be paid?"
                    : "";
        } else if (stated != null) {
            // The earlier payee is kept, but these words may have named another.
            draft.lack(Field.CONFIRMATION);
        }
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
                : run.charges(known.paymentId(), known.payee(), null, MAX_PAYMENTS);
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
        return new Alternatives(options(kinds), amounts(known), options(payees()), options(payments), options(parts));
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
        Stream<Payee> offeredBefore = answer.question().choices().stream()
                .flatMap(choice -> Stream.ofNullable(choice.intent().payee()))
                .distinct();
        return (possiblePayees.isEmpty() ? offeredBefore : possiblePayees.stream())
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
                requireNonNull(known.amount()), requireNonNullElse(known.currency(), defaultCurrency));
        if (money.isEmpty()) {
            draft.lack(Field.AMOUNT);
            return Outcome.clarify(
                    "That amount cannot be paid as it is, and nothing is rounded. What amount should be paid?");
        }
        return ChoiceResolver.resolve(run, new Intent.Charge(money.get(), draft.payee()));
    }

    private static String inWords(Question question) {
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

    private static <T> List<Option<T>> options(List<T> values) {
        return values.stream()
                .map(value -> new Option<>(value, Support.POSSIBLE))
                .toList();
    }
}
