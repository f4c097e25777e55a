package dev.paymentagent.agent.language;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.language.Token.Kind;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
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

    /** Reads a text that is known to have no name from the payee directory, or before the directory is asked. */
    public static Reading read(String text, Currency defaultCurrency) {
        return read(Tokenizer.split(text), defaultCurrency);
    }

    /**
     * Finds the directory's names first, longest first, and reads the rest of the text around the one that is its
     * payee. So the "for" of "Amazon for Business" opens no purpose, and "Daily Planet" is no schedule.
     */
    public static Reading read(String text, Currency defaultCurrency, Collection<String> names) {
        Tokens words = Tokenizer.split(text);
        return names.stream()
                .sorted(Comparator.comparingInt((String name) -> Names.key(name).length())
                        .reversed())
                .flatMap(name -> new DirectoryName(name, isOrdinaryWord(name, defaultCurrency))
                                .gatherIn(words)
                                .map(gathered -> read(gathered, defaultCurrency))
                                .filter(reading -> reading.payee() != null
                                        && Names.key(reading.payee()).contains(Names.key(name)))
                                .stream())
                .findFirst()
                .orElseGet(() -> read(words, defaultCurrency));
    }

    /** Whether a plain order to this name is read as an order to it, in both of the usual word orders. */
    public static boolean canBePaidByName(String name, Currency defaultCurrency) {
        return Stream.of("Pay $12 to " + name, "Pay " + name + " $12")
                .map(order -> read(Redaction.apply(order), defaultCurrency, List.of(name)))
                .allMatch(reading -> reading.doubt() == null
                        && reading.kind() == PaymentKind.CHARGE
                        && reading.amount() != null
                        && reading.amount().value().compareTo(BigDecimal.valueOf(12)) == 0
                        && Names.key(name).equals(Names.key(requireNonNullElse(reading.payee(), ""))));
    }

    private static boolean isOrdinaryWord(String name, Currency defaultCurrency) {
        Reading alone = read("Pay " + name + " $12", defaultCurrency);
        Tokens words = Tokenizer.split(name);
        return words.size() == 1
                ? alone.doubt() != null || alone.payee() == null || words.at(0).isNumeric()
                : alone.doubt() == null && alone.payee() == null;
    }

    private static Reading read(Tokens words, Currency defaultCurrency) {
        List<Mention> mentions = AmountFinder.mentions(words, defaultCurrency);
        Tokens tokens = gather(words, mentions);
        boolean plainRefund = REFUNDING.in(tokens);
        boolean refund = plainRefund || EITHER_WAY.in(tokens) || (BACK.in(tokens) && !BACK_AS_ADJECTIVE.in(tokens));
        PaymentKind kind = refund ? PaymentKind.REFUND : PaymentKind.CHARGE;
        Parse order = OrderGrammar.read(tokens, kind);
        Amount amount = mentions.size() == 1 ? mentions.get(0).amount() : null;
        if (amount != null && namesAnotherCurrency(tokens, amount, defaultCurrency)) {
            amount = null;
        }
        List<String> ids = tokens.all().stream()
                .filter(token -> token.is(Kind.ID))
                .map(token -> token.word().split("[-'@.]", 2)[0])
                .distinct()
                .toList();
        List<String> references = References.in(tokens);
        boolean asks = Questions.isAboutPayments(tokens);

        Doubt doubt = asks ? Doubt.QUESTION : Vetoes.find(tokens, kind, order);
        if (doubt == null) {
            doubt = amountDoubt(tokens, mentions, amount, kind);
        }
        if (doubt == null && (order.several() || ids.size() > 1 || (refund && references.size() > 1))) {
            doubt = Doubt.SEVERAL_ORDERS;
        }
        if (doubt == null && refund && !plainRefund && ids.isEmpty()) {
            doubt = Doubt.UNCLEAR_DIRECTION;
        }
        // The number may say which payment is meant, so no other must be refunded in its place.
        if (doubt == null
                && refund
                && ids.isEmpty()
                && tokens.all().stream().anyMatch(token -> token.is(CardNumbers.MASK))) {
            doubt = Doubt.MASKED_NUMBER;
        }
        if (doubt == null && UnreadWords.leaveTaxOut(tokens)) {
            doubt = Doubt.QUALIFIED_AMOUNT;
        }
        if (doubt == null && !order.understood()) {
            doubt = new UnreadWords(tokens, order).doubt(kind);
        }
        String reference = references.isEmpty() ? null : references.get(0);
        return new Reading(
                kind, doubt, amount, order.payee(), order.source(), ids, reference, asks, order.strayWords());
    }

    private static @Nullable Doubt amountDoubt(
            Tokens tokens, List<Mention> mentions, @Nullable Amount amount, PaymentKind kind) {
        if (mentions.size() > 1 || (amount != null && amount.currency() == null && PRICE.in(tokens))) {
            return Doubt.SEVERAL_AMOUNTS;
        }
        if (mentions.size() == 1) {
            return amount == null ? Doubt.UNCLEAR_AMOUNT : null;
        }
        if (kind == PaymentKind.CHARGE) {
            return Doubt.NO_AMOUNT;
        }
        if (IN_PART.in(tokens)) {
            return Doubt.INEXACT_AMOUNT;
        }
        // With no amount a refund is in full, so a number that might have been one must not be passed over.
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.at(i);
            if ((token.isNumeric() && !BareNumbers.isLabelled(tokens, i)) || CurrencyMark.after(tokens, i) != null) {
                return Doubt.UNCLEAR_AMOUNT;
            }
        }
        return null;
    }

    /** "Pay $50 in euros". */
    private static boolean namesAnotherCurrency(Tokens tokens, Amount amount, Currency defaultCurrency) {
        Currency stated = Objects.requireNonNullElse(amount.currency(), defaultCurrency);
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

    /** Gathers the tokens of each amount into one. */
    private static Tokens gather(Tokens words, List<Mention> mentions) {
        List<Token> tokens = new ArrayList<>();
        int copied = 0;
        for (Mention mention : mentions) {
            tokens.addAll(words.all().subList(copied, mention.start()));
            String text = words.text(mention.start(), mention.end());
            tokens.add(
                    new Token(Kind.AMOUNT, text, "", words.at(mention.start()).glued()));
            copied = mention.end();
        }
        tokens.addAll(words.all().subList(copied, words.size()));
        return new Tokens(tokens);
    }
}
