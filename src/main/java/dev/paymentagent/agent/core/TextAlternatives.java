package dev.paymentagent.agent.core;

import dev.paymentagent.agent.api.PaymentSummary;
import dev.paymentagent.agent.core.Alternatives.Option;
import dev.paymentagent.agent.core.Alternatives.RefundPart;
import dev.paymentagent.agent.core.Alternatives.Support;
import dev.paymentagent.agent.language.AmountCandidate;
import dev.paymentagent.agent.language.AmountCandidates;
import dev.paymentagent.agent.language.Analysis;
import dev.paymentagent.agent.language.Analysis.Verb;
import dev.paymentagent.agent.language.Calculations;
import dev.paymentagent.agent.language.DayReader;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.Reading;
import dev.paymentagent.agent.language.ReasonToAsk;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds every order that an instruction may mean. No model is involved, so this is all that a model can choose from. */
final class TextAlternatives {

    private static final int MAX_AMOUNTS = 12;
    private static final int MAX_PAYEES = 5;

    /** With one of these, a refund may be of what is left once something is kept back. */
    private static final Pattern EXCEPTION =
            Pattern.compile("(?i)\\b(?:but|except|excluding|without|minus|less|keep|only|apart)\\b");

    private final RunContext run;
    private final Analysis analysis;
    private final Reading reading;
    private final List<AmountCandidate> amounts;

    private TextAlternatives(RunContext run) {
        this.run = run;
        this.analysis = run.analysis();
        this.reading = analysis.reading();
        this.amounts = AmountCandidates.in(run.text(), analysis, run.policy().defaultCurrency()).stream()
                .limit(MAX_AMOUNTS)
                .toList();
    }

    static Alternatives of(RunContext run) {
        return new TextAlternatives(run).find();
    }

    private Alternatives find() {
        List<Option<PaymentKind>> kinds = kinds();
        List<Option<Optional<Payee>>> payees = payees();
        boolean mayRefund = kinds.stream().anyMatch(kind -> kind.value() == PaymentKind.REFUND);
        return new Alternatives(kinds, amounts, payees, mayRefund ? payments(payees) : List.of(), shares());
    }

    /** A direction is certain only if a verb that code knows gives it. */
    private List<Option<PaymentKind>> kinds() {
        boolean pays = analysis.verbs().contains(Verb.PAY) || analysis.verbs().contains(Verb.CHARGE);
        Support support = analysis.opposed() || reading.source() != null ? Support.POSSIBLE : Support.CERTAIN;
        if (reading.kind() == PaymentKind.CHARGE && pays) {
            return List.of(new Option<>(PaymentKind.CHARGE, support));
        }
        if (!pays
                && (analysis.verbs().contains(Verb.REFUND)
                        || !reading.paymentIds().isEmpty())) {
            return List.of(new Option<>(
                    PaymentKind.REFUND, reading.kind() == PaymentKind.REFUND ? support : Support.POSSIBLE));
        }
        return Alternatives.possible(
                reading.paymentIds().isEmpty()
                        ? List.of(PaymentKind.CHARGE, PaymentKind.REFUND)
                        : List.of(PaymentKind.REFUND, PaymentKind.CHARGE));
    }

    /** The merchant is an option only if the text names no destination at all. */
    private List<Option<Optional<Payee>>> payees() {
        List<Payee> mentioned = run.mentionedPayees();
        String stated = Optional.ofNullable(statedPayee())
                .filter(words -> mentioned.isEmpty() || !words.matches("(?i)him|her|them"))
                .orElse(null);
        if (mentioned.isEmpty()) {
            Support support = reading.strayWords().isEmpty() ? Support.CERTAIN : Support.POSSIBLE;
            return stated == null ? List.of(new Option<>(Optional.empty(), support)) : List.of();
        }
        // In "charge Dana" and "invoice Dana", Dana is the one who would pay.
        boolean collects =
                analysis.verbs().contains(Verb.CHARGE) || reading.reasonToAsk() == ReasonToAsk.REQUEST_FOR_MONEY;
        if (collects && !analysis.verbs().contains(Verb.PAY) && reading.kind() == PaymentKind.CHARGE) {
            return List.of();
        }
        List<Payee> meant = stated == null ? mentioned : namedIn(stated, mentioned);
        // "Amazon Web Services" has Amazon's name in it, but may be someone else.
        boolean exact = stated == null || meant.stream().allMatch(payee -> Names.isOneOf(stated, payee.names()));
        boolean several = reading.reasonToAsk() == ReasonToAsk.SEVERAL_ORDERS;
        Support ofMeant = meant.size() == 1 && exact && !several ? Support.CERTAIN : Support.POSSIBLE;
        Support ofOthers =
                several || (meant.isEmpty() && !analysis.understood()) || PayeeResolver.hasLongerName(run, meant)
                        ? Support.POSSIBLE
                        : Support.IF_PROPOSED;
        return Stream.concat(meant.stream(), mentioned.stream())
                .distinct()
                .limit(MAX_PAYEES)
                .map(payee -> new Option<>(
                        Optional.of(payee),
                        !meant.contains(payee) ? ofOthers : ofOthers == Support.POSSIBLE ? Support.POSSIBLE : ofMeant))
                .toList();
    }

    /** The grammar takes an unknown capitalised word for a payee, even the "Lei" of "21 Lei" or the day of "on Friday". */
    private @Nullable String statedPayee() {
        String stated = reading.payee();
        if (stated != null
                && run.policy().readsDays()
                && reading.reasonToAsk() == ReasonToAsk.FUTURE
                && DayReader.isOnlyADay(stated)) {
            return null;
        }
        return stated != null
                        && amounts.stream()
                                .anyMatch(amount ->
                                        amount.amount().currency() != null && Names.mentions(amount.evidence(), stated))
                ? null
                : stated;
    }

    /** Those that have exactly this name or, if none has, those whose name is in it. */
    static List<Payee> namedIn(String words, List<Payee> payees) {
        List<Payee> exact = payees.stream()
                .filter(payee -> Names.isOneOf(words, payee.names()))
                .toList();
        return !exact.isEmpty()
                ? exact
                : payees.stream()
                        .filter(payee -> Names.mentionsAny(words, payee.names()))
                        .toList();
    }

    private List<Option<PaymentSummary>> payments(List<Option<Optional<Payee>>> payees) {
        if (!reading.paymentIds().isEmpty()) {
            return options(
                    reading.paymentIds().stream()
                            .limit(Alternatives.MAX_PAYMENTS)
                            .flatMap(id -> run.charges(id, null, null, 1).stream())
                            .toList(),
                    reading.paymentIds().size() == 1
                            && reading.payee() == null
                            && run.mentionedPayees().isEmpty());
        }
        String payee = payees.stream()
                .flatMap(option -> option.value().stream())
                .map(Payee::id)
                .findFirst()
                .orElse(reading.payee());
        boolean identified = payee != null || reading.reference() != null;
        if (reading.reasonToAsk() == ReasonToAsk.MASKED_NUMBER
                || (!identified && reading.kind() != PaymentKind.REFUND)) {
            return List.of();
        }
        return options(
                run.charges(null, payee, reading.reference(), Alternatives.MAX_PAYMENTS),
                identified && payees.size() <= 1);
    }

    private static List<Option<PaymentSummary>> options(List<PaymentSummary> payments, boolean identified) {
        Support support = identified && payments.size() == 1 ? Support.CERTAIN : Support.POSSIBLE;
        return payments.stream().map(payment -> new Option<>(payment, support)).toList();
    }

    /** A refund is in full only if the text states no share, and no amount with a currency. */
    private List<Option<RefundPart>> shares() {
        List<Calculations.Share> shares = Calculations.sharesIn(run.text());
        boolean excepts = EXCEPTION.matcher(run.text()).find();
        if (!shares.isEmpty()) {
            Support support = shares.size() == 1 && amounts.isEmpty() && !excepts ? Support.CERTAIN : Support.POSSIBLE;
            return shares.stream()
                    .map(share -> new Option<>(new RefundPart(share), support))
                    .toList();
        }
        if (reading.reasonToAsk() == ReasonToAsk.INEXACT_AMOUNT
                || amounts.stream().anyMatch(one -> one.amount().currency() != null)) {
            return List.of();
        }
        boolean asksForRefund =
                reading.kind() == PaymentKind.REFUND || !reading.paymentIds().isEmpty();
        boolean noNumber = amounts.isEmpty() && reading.reasonToAsk() != ReasonToAsk.UNCLEAR_AMOUNT;
        return List.of(new Option<>(
                new RefundPart(null),
                !asksForRefund ? Support.IF_PROPOSED : noNumber && !excepts ? Support.CERTAIN : Support.POSSIBLE));
    }
}
