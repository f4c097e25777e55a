package dev.paymentagent.agent.language;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.amounts.Amount;
import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Currency;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads an English text as one order to pay or refund now, or says why it is not one. */
public final class OrderReader {

    private static final Phrases REFUNDING = new Phrases("""
            refund|refunds|refunded|refunding|reverse|reversed|reversal|chargeback|undo|revert
            """);
    /** "Reimburse Dana $50" may mean paying Dana, and a refund would take the money from her. */
    private static final Phrases EITHER_WAY = new Phrases("""
            reimburse|reimbursed|reimbursing|reimbursement|repay|erstatte|erstatten|rembourse|rembourser|reembolsa
            reembolsar|rimborsa, return|returned <amount>|<id>|the|my|his|her|their|it
            """);

    private static final Phrases IN_PART = new Phrases("partial|partially|partly|part|portion|some|prorated|pro-rated");
    /** In "pay Dana 3 for 50", either number could be the amount. */
    private static final Phrases PRICE = new Phrases("for|at <number> <stop>|<edge>");

    private static final Phrases BACK = new Phrases("back");
    private static final Phrases BACK_AS_ADJECTIVE =
            new Phrases("back rent|taxes|pay|door|yard|garden|office, the back");

    private OrderReader() {}

    /** Reads a text without the help of the payee directory. */
    public static Reading read(String text, Currency defaultCurrency) {
        return analyse(text, defaultCurrency, List.of()).reading();
    }

    public static Reading read(String text, Currency defaultCurrency, Collection<String> names) {
        return analyse(text, defaultCurrency, names).reading();
    }

    /**
     * Reads a text in which the payee may be one of these names. Each name is tried as one word, the longest first. So
     * the "for" in "Amazon for Business" does not start a purpose, and "Daily Planet" is not a schedule.
     */
    public static Analysis analyse(String text, Currency defaultCurrency, Collection<String> names) {
        Tokens words = Tokenizer.split(text);
        return names.stream()
                .sorted(Comparator.comparingInt((String name) -> Names.key(name).length())
                        .reversed())
                .flatMap(name -> new DirectoryName(name, Tokenizer.split(name), isOrdinaryWord(name, defaultCurrency))
                                .mergedInto(words)
                                .map(merged -> analyse(merged, defaultCurrency))
                                .filter(analysis -> Names.key(requireNonNullElse(
                                                analysis.reading().payee(), ""))
                                        .contains(Names.key(name)))
                                .stream())
                .findFirst()
                .orElseGet(() -> analyse(words, defaultCurrency));
    }

    /** Whether any word of the text is the sign, the code or the English name of a currency. */
    public static boolean namesCurrency(String text) {
        Tokens tokens = Tokenizer.split(text);
        return IntStream.range(0, tokens.size()).anyMatch(i -> CurrencyMark.after(tokens, i) != null);
    }

    /** Whether a plain order to this name is read as an order to it, in both of the usual word orders. */
    public static boolean canBePaidByName(String name, Currency defaultCurrency) {
        return Stream.of("Pay $12 to " + name, "Pay " + name + " $12")
                .map(order -> read(Redaction.apply(order), defaultCurrency, List.of(name)))
                .allMatch(reading -> reading.reasonToAsk() == null
                        && reading.kind() == PaymentKind.CHARGE
                        && reading.amount() != null
                        && reading.amount().value().compareTo(BigDecimal.valueOf(12)) == 0
                        && Names.key(name).equals(Names.key(requireNonNullElse(reading.payee(), ""))));
    }

    private static boolean isOrdinaryWord(String name, Currency defaultCurrency) {
        Reading alone = read("Pay " + name + " $12", defaultCurrency);
        Tokens words = Tokenizer.split(name);
        return words.size() == 1
                ? alone.reasonToAsk() != null
                        || alone.payee() == null
                        || words.at(0).isNumeric()
                : alone.reasonToAsk() == null && alone.payee() == null;
    }

    private static Analysis analyse(Tokens words, Currency defaultCurrency) {
        List<AmountMention> mentions = AmountFinder.find(words, defaultCurrency);
        Tokens tokens = mergeAmounts(words, mentions);
        boolean refund =
                REFUNDING.in(tokens) || EITHER_WAY.in(tokens) || (BACK.in(tokens) && !BACK_AS_ADJECTIVE.in(tokens));
        PaymentKind kind = refund ? PaymentKind.REFUND : PaymentKind.CHARGE;
        ParsedOrder order = OrderGrammar.read(tokens, kind);
        Amount amount = mentions.size() == 1 ? mentions.get(0).amount() : null;
        if (amount != null && namesAnotherCurrency(tokens, amount, defaultCurrency)) {
            amount = null;
        }
        boolean asks = QuestionDetector.isAboutPayments(tokens);
        Optional<BlockingPhrases.Doubt> doubt = asks
                ? Optional.of(new BlockingPhrases.Doubt(ReasonToAsk.QUESTION, ""))
                : BlockingPhrases.find(tokens, kind, order);
        ReasonToAsk reason = doubt.map(BlockingPhrases.Doubt::reason).orElse(null);
        if (reason == null) {
            reason = amountProblem(tokens, mentions, amount, kind);
        }
        if (reason == null) {
            reason = orderProblem(tokens, order, kind);
        }
        String reference = InvoiceReferences.in(tokens).stream().findFirst().orElse(null);
        Reading reading = new Reading(
                kind,
                reason,
                amount,
                order.payee(),
                order.source(),
                paymentIds(tokens),
                reference,
                asks,
                order.strayWords());
        Map<Amount, String> amounts = new LinkedHashMap<>();
        for (AmountMention mention : mentions) {
            if (mention.amount() != null) {
                amounts.putIfAbsent(mention.amount(), words.text(mention.start(), mention.end()));
            }
        }
        boolean clear = !order.verbs().isEmpty()
                && !order.several()
                && !BlockingPhrases.ordersSeveral(tokens)
                && (order.payee() != null || refund || order.strayWords().isEmpty());
        return new Analysis(
                reading,
                doubt.map(BlockingPhrases.Doubt::words)
                        .orElseGet(() -> requireNonNullElse(IN_PART.firstIn(tokens), "")),
                amounts,
                verbsIn(tokens, order, reading),
                order.understood(),
                clear,
                reason != null
                        && (BlockingPhrases.withdrawsOrder(tokens)
                                || UnparsedWords.excludesTax(tokens)
                                || reason == ReasonToAsk.REQUEST_FOR_MONEY
                                || QuestionDetector.opensWithQuestion(tokens)));
    }

    private static Set<Analysis.Verb> verbsIn(Tokens tokens, ParsedOrder order, Reading reading) {
        Set<Analysis.Verb> verbs = EnumSet.noneOf(Analysis.Verb.class);
        if (REFUNDING.in(tokens)) {
            verbs.add(Analysis.Verb.REFUND);
        }
        if (reading.reasonToAsk() == ReasonToAsk.UNKNOWN_DIRECTION) {
            return verbs;
        }
        for (int i = 0; i < tokens.size(); i++) {
            boolean orders =
                    order.verbs().contains(i) || (order.unparsed().contains(i) && Lexicon.PAYING.at(tokens, i));
            // In "issue a refund", the noun says what is ordered.
            if (orders && !REFUNDING.within(tokens, i, tokens.at(i).is("pay") ? i + 1 : i + 5)) {
                verbs.add(tokens.at(i).is("charge") ? Analysis.Verb.CHARGE : Analysis.Verb.PAY);
            }
        }
        if (verbs.isEmpty()
                && reading.kind() == PaymentKind.CHARGE
                && reading.reasonToAsk() == ReasonToAsk.NOT_UNDERSTOOD) {
            verbs.add(Analysis.Verb.PAY);
        }
        return verbs;
    }

    private static @Nullable ReasonToAsk orderProblem(Tokens tokens, ParsedOrder order, PaymentKind kind) {
        boolean refund = kind == PaymentKind.REFUND;
        int ids = paymentIds(tokens).size();
        if (order.several()
                || ids > 1
                || (refund && InvoiceReferences.in(tokens).size() > 1)) {
            return ReasonToAsk.SEVERAL_ORDERS;
        }
        if (refund && ids == 0 && !REFUNDING.in(tokens)) {
            return ReasonToAsk.UNCLEAR_DIRECTION;
        }
        // The masked number may have identified the payment, so no other payment may be refunded in its place.
        if (refund && ids == 0 && tokens.all().stream().anyMatch(token -> token.is(CardNumbers.MASK))) {
            return ReasonToAsk.MASKED_NUMBER;
        }
        if (UnparsedWords.excludesTax(tokens)) {
            return ReasonToAsk.QUALIFIED_AMOUNT;
        }
        return order.understood() ? null : UnparsedWords.reasonToAsk(tokens, order, kind);
    }

    private static List<String> paymentIds(Tokens tokens) {
        return tokens.all().stream()
                .filter(token -> token.is(Kind.ID))
                .map(token -> token.word().split("[-'@.]", 2)[0])
                .distinct()
                .toList();
    }

    private static @Nullable ReasonToAsk amountProblem(
            Tokens tokens, List<AmountMention> mentions, @Nullable Amount amount, PaymentKind kind) {
        if (mentions.size() > 1 || (amount != null && amount.currency() == null && PRICE.in(tokens))) {
            return ReasonToAsk.SEVERAL_AMOUNTS;
        }
        if (mentions.size() == 1) {
            return amount == null ? ReasonToAsk.UNCLEAR_AMOUNT : null;
        }
        if (kind == PaymentKind.CHARGE) {
            return ReasonToAsk.NO_AMOUNT;
        }
        if (IN_PART.in(tokens)) {
            return ReasonToAsk.INEXACT_AMOUNT;
        }
        // A refund with no amount is in full, so any number that might be an amount must be asked about.
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.at(i);
            if ((token.isNumeric() && !BareNumbers.isLabelled(tokens, i)) || CurrencyMark.after(tokens, i) != null) {
                return ReasonToAsk.UNCLEAR_AMOUNT;
            }
        }
        return null;
    }

    /** Whether the text contradicts the amount's currency, as "Pay $50 in euros" does. */
    private static boolean namesAnotherCurrency(Tokens tokens, Amount amount, Currency defaultCurrency) {
        Currency stated = amount.currencyOr(defaultCurrency);
        for (int i = 0; i < tokens.size(); i++) {
            Token previous = tokens.at(i - 1);
            boolean introduced = previous.is("in") || previous.is("of") || previous.is("(") || previous.endsClause();
            CurrencyMark mark = introduced ? CurrencyMark.after(tokens, i) : null;
            if (mark != null && !mark.family().members().contains(stated)) {
                return true;
            }
        }
        return false;
    }

    private static Tokens mergeAmounts(Tokens words, List<AmountMention> mentions) {
        List<Token> tokens = new ArrayList<>();
        int copied = 0;
        for (AmountMention mention : mentions) {
            tokens.addAll(words.all().subList(copied, mention.start()));
            String text = words.text(mention.start(), mention.end());
            tokens.add(
                    new Token(Kind.AMOUNT, text, "", words.at(mention.start()).attached()));
            copied = mention.end();
        }
        tokens.addAll(words.all().subList(copied, words.size()));
        return new Tokens(tokens);
    }
}
