package dev.paymentagent.language;

import static dev.paymentagent.language.FoundValues.WORDS;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Analysis.Trait;
import dev.paymentagent.language.OrderGrammar.Part;
import dev.paymentagent.language.OrderGrammar.Phrase;
import dev.paymentagent.payment.PaymentKind;
import java.util.Collection;
import java.util.Comparator;
import java.util.Currency;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a text as one order to pay or refund, or says why it is not one. Either way, it lists the values that it found. */
public final class OrderReader {
    /** The most amounts or payees that one question offers. */
    public static final int MAX_CHOICES = 8;

    private static final Pattern NOT_READ = WORDS.words("(?:{refusal}|{quotation}|{request-for-money})[^.,;!?\\n]*");
    private static final Pattern CLAUSE_ASKS =
            WORDS.pattern("(?:^|[.,;!?\\n] ?)(?:(?:{filler}|{lead}),? )*(?:({question})|({look-up})|{permission})\\b");
    private static final Pattern STARTS_QUESTION = WORDS.pattern("(?<![a-z])(?:{question}|{look-up})");
    private static final Pattern POLITE = WORDS.words("(?:can|could|would|will) (?:you|u)[^?]*\\?+");
    private static final Pattern PRONOUN = Pattern.compile("(?i)him|her|them");
    private static final Pattern NO_NAME = Pattern.compile("\\p{Ll}.*|(?i:" + DayReader.MONTH + ")");
    private static final Map<String, Pattern> CUES = new ConcurrentHashMap<>();

    /** Each of these has a list of words under its own name. The first that is found gives the question. */
    private static final List<ReasonToAsk> CUED = List.of(
            ReasonToAsk.NEGATION,
            ReasonToAsk.RECURRING,
            ReasonToAsk.QUALIFIED_AMOUNT,
            ReasonToAsk.CONDITIONAL,
            ReasonToAsk.FUTURE,
            ReasonToAsk.INEXACT_AMOUNT,
            ReasonToAsk.SEVERAL_ORDERS);

    private record Doubt(ReasonToAsk reason, String words) {}

    private final FoundValues found;

    /** The outline, less the clauses that refuse, quote or ask for money. */
    private final String live;

    private final OrderGrammar grammar;
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    private OrderReader(String text, Currency defaultCurrency, String name) {
        this.found = FoundValues.in(text, defaultCurrency, name);
        this.live = NOT_READ.matcher(found.outline())
                .replaceAll(clause -> " ".repeat(clause.group().length()));
        this.grammar = new OrderGrammar(found, live);
    }

    /** Reads a text without the help of the payee directory. */
    public static Analysis read(String text, Currency defaultCurrency) {
        return new OrderReader(text, defaultCurrency, "").analyse();
    }

    /** A quick test that spares reading. If it is false, the text is certainly no question about payments. */
    public static boolean mayAsk(String text) {
        return STARTS_QUESTION.matcher(Folding.of(FoundValues.plain(text))).find();
    }

    /**
     * Reads a text in which the payee may be one of these names. Each is tried as one word, the longest first. So the "for" in
     * "Amazon for Business" does not start a purpose, and "Daily Planet" is not a schedule.
     */
    public static Analysis read(String text, Currency defaultCurrency, Collection<String> names) {
        return names.stream()
                .filter(name -> Names.mentions(text, name))
                .sorted(Comparator.comparingInt(
                        (String name) -> -Names.key(name).length()))
                .limit(MAX_CHOICES)
                .flatMap(name -> Stream.of(new OrderReader(text, defaultCurrency, name).analyse())
                        .filter(analysis -> isPayee(name, analysis, text, defaultCurrency)))
                .findFirst()
                .orElseGet(() -> read(text, defaultCurrency));
    }

    /** Whether a plain order to this name is read as an order to it, in both of the usual word orders. */
    public static boolean canBePaidByName(String name, Currency defaultCurrency) {
        return Stream.of("Pay 12 USD to " + name, "Pay " + name + " $12 USD")
                .map(order -> read(Redaction.apply(order), defaultCurrency, List.of(name)))
                .allMatch(analysis -> analysis.isWholeOrder()
                        && analysis.reading().kind() == PaymentKind.CHARGE
                        && Names.isOneOf(requireNonNullElse(analysis.reading().payee(), ""), List.of(name)));
    }

    /** A name such as "Now" or "Monday" also has a meaning in an order. It is a payee only after "to", or if it is capitalised. */
    private static boolean isPayee(String name, Analysis analysis, String text, Currency defaultCurrency) {
        String payee = analysis.reading().payee();
        if (payee == null || !Names.mentions(payee, name)) {
            return false;
        }
        boolean capitalised = !Character.isLowerCase(payee.charAt(0)) && !text.equals(text.toUpperCase(Locale.ROOT));
        return capitalised || !analysis.is(Trait.PARSED) || !isOrderWithNoPayee(read(text, defaultCurrency));
    }

    private static boolean isOrderWithNoPayee(Analysis analysis) {
        return analysis.is(Trait.PARSED)
                && !analysis.is(Trait.HAS_PURPOSE)
                && analysis.reading().payee() == null;
    }

    private Analysis analyse() {
        List<PaymentKind> kinds = kinds();
        Optional<Doubt> noOrder = whyNoOrder();
        boolean refund =
                kinds.contains(PaymentKind.REFUND) || !found.paymentIds().isEmpty();
        String day = day();
        String payee = payee();
        List<AmountSpan> spans = amountSpans();
        noteTraits(noOrder, day);
        Optional<Doubt> doubt = noOrder.filter(any -> !traits.contains(Trait.ORDERS))
                .or(this::cuedDoubt)
                .or(() -> noOrder)
                .or(() -> otherDoubt(kinds, spans, day));
        ReasonToAsk reason = doubt.map(Doubt::reason).orElse(null);
        Reading reading = new Reading(
                refund ? PaymentKind.REFUND : PaymentKind.CHARGE,
                reason,
                spans.size() == 1 && spans.get(0).form() == AmountSpan.Form.PLAIN && isCertain(spans.get(0))
                        ? spans.get(0).readings().get(0)
                        : null,
                payee,
                grammar.has(Part.SOURCE) ? grammar.all(Part.SOURCE).get(0).value() : null,
                found.paymentIds(),
                found.references(false).stream().findFirst().orElse(null),
                asksAboutPayments(),
                grammar.all(null).stream().map(Phrase::value).limit(20).toList());
        return new Analysis(
                reading,
                doubt.map(one -> one.reason().question(one.words(), reading.kind()))
                        .orElse(""),
                kinds,
                amounts(spans),
                found.amounts().stream()
                        .filter(span -> !spans.contains(span) && live.charAt(span.start()) != ' ')
                        .limit(MAX_CHOICES)
                        .map(span -> new AmountCandidate(span.readings().get(0), span.in(found.text()), false))
                        .toList(),
                Calculations.sharesIn(found.prose()),
                found.codes(),
                day,
                found.references(true).size() == 1 ? found.references(true).get(0) : null,
                traits);
    }

    private List<PaymentKind> kinds() {
        boolean pays = grammar.has(Part.PAY) || grammar.has(Part.CHARGE) || grammar.has(Part.LOOSE_PAY);
        if (says("{refund}")) {
            return pays && !says("money back")
                    ? List.of(PaymentKind.REFUND, PaymentKind.CHARGE)
                    : List.of(PaymentKind.REFUND);
        }
        return says("{maybe-refund}")
                ? List.of(PaymentKind.CHARGE, PaymentKind.REFUND)
                : pays ? List.of(PaymentKind.CHARGE) : List.of();
    }

    /** The words that refuse, quote, ask or report. Another clause may still give an order. */
    private Optional<Doubt> whyNoOrder() {
        return cue(ReasonToAsk.NEGATION, "{withdrawal}|{refusal}")
                .or(() -> cue(ReasonToAsk.REQUEST_FOR_MONEY, "{request-for-money}"))
                .or(() -> cue(ReasonToAsk.COMPLAINT, "{quotation}"))
                .or(() -> CLAUSE_ASKS
                        .matcher(live)
                        .results()
                        .filter(asks -> asks.group(1) != null || asks.group(2) != null)
                        .map(asks -> new Doubt(ReasonToAsk.QUESTION, ""))
                        .findFirst())
                .or(() -> grammar.parsed()
                        ? Optional.empty()
                        : cue(ReasonToAsk.PAST, "{past}").or(() -> cue(ReasonToAsk.COMPLAINT, "{complaint}")));
    }

    private void noteTraits(Optional<Doubt> noOrder, @Nullable String day) {
        boolean withdrawn = says("{withdrawal}");
        boolean cut = !live.equals(found.outline());
        boolean mayOrder = !grammar.orders().isEmpty() || says("{refund}|{maybe-refund}");
        boolean parsed = grammar.parsed() && !cut;
        note(Trait.PARSED, parsed);
        note(Trait.LOOSE, grammar.has(Part.LOOSE_PAY) || grammar.has(Part.LOOSE_FILLER));
        note(Trait.ORDERS, !grammar.orders().isEmpty() && !withdrawn && !cut && !says("not (?:yet|now|{amount})"));
        note(
                Trait.NO_ORDER,
                withdrawn
                        || (noOrder.isPresent()
                                && (!mayOrder || (grammar.orders().isEmpty() && says("{refunded}")))));
        note(Trait.REPORTS, traits.contains(Trait.NO_ORDER) && !withdrawn && !cut && !says("{refunded}"));
        note(Trait.LATER, day == null && grammar.orders().stream().anyMatch(this::namesLaterTime));
        note(Trait.COLLECTS, grammar.has(Part.CHARGE) || says("collect"));
        note(
                Trait.HAS_PURPOSE,
                grammar.has(Part.PURPOSE)
                        || grammar.has(Part.REFERENCE)
                        || (!parsed && says("{amount} [a-z]+[.!]*$"))
                        || grammar.all(null).stream()
                                .anyMatch(word -> word.value().equalsIgnoreCase("for")));
        note(
                Trait.MAY_NAME_SOMEONE,
                !parsed
                        && (!says("{pay}|{payment}|{loose-pay}|charge|collect|paying|sending|transferring")
                                || grammar.all(null).stream().anyMatch(this::mayBeName)));
        note(
                Trait.NAME_GOES_ON,
                grammar.all(Part.DESTINATION).stream()
                        .flatMap(payee -> grammar.after(payee.end()).stream())
                        .anyMatch(next -> next.part() == null
                                && !Character.isLowerCase(next.value().charAt(0))));
        note(
                Trait.NAMES_CURRENCY,
                says("in {nationality}") || !CurrencyMarks.in(live).isEmpty());
        note(
                Trait.FOR_SOMEONE,
                !grammar.has(Part.DESTINATION)
                        && NO_NAME.matcher(requireNonNullElse(payee(), "")).matches());
        traits.addAll(RefundWords.traitsOf(found.outline(), live, parsed, grammar.has(Part.PURPOSE)));
    }

    private Optional<Doubt> cuedDoubt() {
        boolean asks = CLAUSE_ASKS.matcher(live).find()
                || POLITE.matcher(live).replaceAll("").contains("?");
        return CUED.stream()
                .flatMap(reason -> cue(reason, "{" + EnumNames.of(reason).replace('_', '-') + "}").stream())
                .findFirst()
                .or(() -> asks ? Optional.of(new Doubt(ReasonToAsk.QUESTION, "")) : Optional.empty());
    }

    private Optional<Doubt> otherDoubt(List<PaymentKind> kinds, List<AmountSpan> spans, @Nullable String day) {
        boolean refund = kinds.equals(List.of(PaymentKind.REFUND));
        ReasonToAsk reason = null;
        if (!found.days().isEmpty() && (day != null || grammar.has(Part.DAY))) {
            return Optional.of(new Doubt(ReasonToAsk.FUTURE, found.days().get(0)));
        } else if (found.paymentIds().size() > 1 || found.references(false).size() > 1) {
            reason = ReasonToAsk.SEVERAL_ORDERS;
        } else if (spans.size() > 1
                || (!spans.isEmpty()
                        && !new Calculations(found.prose(), found.amounts())
                                .results()
                                .isEmpty())) {
            reason = ReasonToAsk.SEVERAL_AMOUNTS;
        } else if (!spans.isEmpty() && (!spans.get(0).hasOneReading() || traits.contains(Trait.NAMES_CURRENCY))) {
            reason = ReasonToAsk.UNCLEAR_AMOUNT;
        } else if (kinds.size() != 1) {
            reason = kinds.isEmpty() ? ReasonToAsk.UNKNOWN_DIRECTION : ReasonToAsk.UNCLEAR_DIRECTION;
        } else if (refund && found.paymentIds().isEmpty() && live.contains(CardNumbers.MASK)) {
            reason = ReasonToAsk.MASKED_NUMBER;
        } else if (!traits.contains(Trait.PARSED)
                || (!refund && !found.paymentIds().isEmpty())
                || (!spans.isEmpty() && spans.get(0).form() == AmountSpan.Form.FOREIGN)) {
            traits.remove(Trait.LOOSE);
            reason = ReasonToAsk.NOT_UNDERSTOOD;
        } else if (spans.isEmpty() && !(refund && (!grammar.has(Part.PURPOSE) || traits.contains(Trait.IN_FULL)))) {
            reason = ReasonToAsk.NO_AMOUNT;
        } else if (traits.contains(Trait.LOOSE)) {
            reason = ReasonToAsk.NOT_UNDERSTOOD;
        }
        return Optional.ofNullable(reason).map(one -> new Doubt(one, ""));
    }

    private boolean asksAboutPayments() {
        return grammar.orders().isEmpty()
                && says("{record}")
                && !says("an? (?:\\S+ )?refund|money back|(?:and|then) refund")
                && CLAUSE_ASKS.matcher(live).results().anyMatch(asks -> asks.group(1) != null || asks.group(2) != null);
    }

    /** Every destination together, as in "Dana, her savings", so that Dana's usual account does not match by itself. */
    private @Nullable String payee() {
        List<String> named = grammar.all(Part.DESTINATION).stream()
                .map(this::nameIn)
                .distinct()
                .toList();
        List<String> nouns =
                named.stream().filter(PRONOUN.asMatchPredicate().negate()).toList();
        if (!named.isEmpty()) {
            return String.join(", ", nouns.isEmpty() ? named : nouns);
        }
        return grammar.all(Part.PURPOSE).stream()
                .filter(purpose ->
                        live.substring(purpose.start(), purpose.end()).matches("for \\p{Co}+")
                                || purpose.value().matches("\\p{Lu}\\p{Ll}+(?: \\p{Lu}\\p{Ll}+)?"))
                .map(Phrase::value)
                .findFirst()
                .orElse(null);
    }

    /** "Dana's way" and "Dana's" name Dana. In "Dana's sister", the next word belongs to the name. */
    private String nameIn(Phrase destination) {
        String words = destination.value();
        if (live.charAt(destination.end() - 1) == '\uE000') {
            return words;
        }
        return grammar.after(destination.end())
                .filter(next -> next.part() == null && words.matches(".*['’]s"))
                .map(next -> words + " " + next.value())
                .orElse(words.replaceFirst("(?i) ?['’]s?(?: way)?$", ""));
    }

    /** A day is a time to pay if it is the only one, its clause is an order that is read whole, and it follows no purpose. */
    private @Nullable String day() {
        return found.days().size() == 1
                        && grammar.orders().stream()
                                .anyMatch(clause -> clause.stream().allMatch(phrase -> phrase.part() != null)
                                        && clause.stream()
                                                .anyMatch(
                                                        phrase -> phrase.part() == Part.DAY && !followsPurpose(phrase)))
                        && !says("{future}|{recurring}|{conditional}")
                ? found.days().get(0)
                : null;
    }

    private boolean namesLaterTime(List<Phrase> clause) {
        String words = live.substring(
                clause.get(0).start(), clause.get(clause.size() - 1).end());
        boolean describesPurpose = clause.stream().anyMatch(phrase -> phrase.part() == Part.PURPOSE);
        // "For rent on Friday" may say when to pay. A date after a purpose nearly always belongs to the purpose.
        boolean weekday = clause.stream()
                .anyMatch(phrase -> phrase.part() == Part.DAY && phrase.value().matches("(?i)on \\p{L}+"));
        return pattern(describesPurpose && !weekday ? "{future}" : "{future}|{day}")
                .matcher(words)
                .find();
    }

    private boolean followsPurpose(Phrase day) {
        return grammar.before(day.start())
                        .filter(phrase -> phrase.part() == Part.PURPOSE)
                        .isPresent()
                && !day.value().matches("(?i)tom.*|in .*|next .*|by .*");
    }

    /** A capitalised word inside a sentence, or any word right after the verb. */
    private boolean mayBeName(Phrase word) {
        boolean followsVerb = grammar.before(word.start())
                .filter(verb -> verb.part() == Part.PAY && !verb.value().contains(" "))
                .isPresent();
        boolean opens = live.substring(0, word.start()).matches("(?s)(?:.*[.!?\\n])? *");
        return followsVerb || (!opens && word.value().matches("\\p{Lu}\\p{Ll}+"));
    }

    /** A number with no currency counts only if no other part of the order has it, and it does not count something else. */
    private List<AmountSpan> amountSpans() {

        boolean anyCurrency = found.amounts().stream().anyMatch(AmountSpan::hasCurrency);
        boolean hasDirection = !grammar.orders().isEmpty()
                || says("{refund}|{maybe-refund}|to {pay}")
                || grammar.has(Part.DESTINATION);
        return found.amounts().stream()
                .filter(span -> live.charAt(span.start()) != ' ')
                .filter(span -> span.hasCurrency()
                        || (grammar.isIn(Part.AMOUNT, span.start())
                                && (isOrdered(span)
                                        ? !(anyCurrency ? isBeforeUnreadWord(span) : countsSomething(span))
                                        : hasDirection && !isBeforeUnreadWord(span))))
                .toList();
    }

    /** As in "4 hours", and unlike the 20 of "20 or 30". */
    private boolean countsSomething(AmountSpan span) {
        return isBeforeUnreadWord(span)
                && !pattern("{ends-phrase}|{conditional}|{recurring}|{future}")
                        .matcher(live.substring(span.end()).strip())
                        .lookingAt();
    }

    private boolean isOrdered(AmountSpan span) {
        return grammar.orders().stream()
                .flatMap(List::stream)
                .anyMatch(phrase -> phrase.start() <= span.start() && span.start() < phrase.end());
    }

    private boolean isBeforeUnreadWord(AmountSpan span) {
        return grammar.after(span.end())
                .filter(next ->
                        next.part() == null && Character.isLetter(next.value().charAt(0)))
                .isPresent();
    }

    /** The results of any arithmetic come first, and then the amounts in the order's own clause. */
    private List<AmountCandidate> amounts(List<AmountSpan> spans) {
        List<AmountCandidate> calculated = new Calculations(
                        found.prose(),
                        found.amounts().stream()
                                .filter(span -> live.charAt(span.start()) != ' ')
                                .toList())
                .results();
        boolean qualified = !calculated.isEmpty()
                || says("{inexact-amount}|{qualified-amount}")
                || traits.contains(Trait.NAMES_CURRENCY);
        Stream<AmountCandidate> stated = spans.stream()
                .filter(span -> span.form() != AmountSpan.Form.NEGATIVE && (span.hasCurrency() || calculated.isEmpty()))
                .sorted(Comparator.comparing(span -> !isOrdered(span)))
                .flatMap(span -> span.readings().stream()
                        .map(amount ->
                                new AmountCandidate(amount, span.in(found.text()), !qualified && isCertain(span))));
        Map<Amount, AmountCandidate> distinct = new LinkedHashMap<>();
        Stream.concat(calculated.stream(), stated).forEach(one -> distinct.putIfAbsent(one.amount(), one));
        return distinct.values().stream().limit(MAX_CHOICES).toList();
    }

    /** A word that is not read, right after an amount, may change it. A bare number needs the grammar to say what it is. */
    private boolean isCertain(AmountSpan span) {
        boolean continues = isBeforeUnreadWord(span)
                && !pattern("{conditional}|{recurring}|{future}|or|but|because")
                        .matcher(live.substring(span.end()).strip())
                        .lookingAt();
        return span.hasOneReading() && !continues && (span.hasCurrency() || grammar.parsed());
    }

    private Optional<Doubt> cue(ReasonToAsk reason, String words) {
        return pattern(words)
                .matcher(found.outline())
                .results()
                .findFirst()
                .map(match -> new Doubt(reason, found.words(match)));
    }

    private boolean says(String words) {
        return pattern(words).matcher(live).find();
    }

    static Pattern pattern(String words) {
        return CUES.computeIfAbsent(words, WORDS::words);
    }

    private void note(Trait trait, boolean present) {
        if (present) {
            traits.add(trait);
        }
    }
}
