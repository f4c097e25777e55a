package dev.paymentagent.language;

import static dev.paymentagent.language.FoundValues.WORDS;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a text from left to right as a sequence of {@link Part parts}, in any order. The text is parsed if it has a verb and
 * every word belongs to a part. The words of each list are in {@code instruction-words.txt}.
 */
final class OrderGrammar {

    /** At each position, the first part that fits is taken. A part's first group is its value. */
    enum Part {
        FILLER("{filler}|{lead}"),
        REFUND("refund(?! (?:of|is)\\b)|reverse|{make} (?:{modifier} ){0,4}refund"),
        PAY("{make} (?:{modifier} ){0,4}{payment}|(?<!\\b(?:a|the|my|this) )(?:{pay})(?! (?:of|is)\\b)"),
        CHARGE("(?<!\\b(?:a|the|my|this) )charge(?! (?:of|is)\\b)(?: me\\b)?"),
        EITHER_WAY("{either-way}"),
        /** A model must agree before a text with one of these two is paid. */
        LOOSE_PAY("{loose-pay}"),
        LOOSE_FILLER("{loose-filler}"),
        PAYMENT(
                "(?:(?:of|from|on|for) )?(?:{modifier} ){0,4}(?:{payment}|charge|refund)(?: for(?= {number}| {amount}))?"),
        REFERENCE("(?:{link} )?(?:(?:the|this|that|my) )?(?:{id}|{reference}|{document})"),
        DAY("(?:(?:on|by|this) )?{day}"),
        AMOUNT("(?:for )?{amount}|{number}"),
        PURPOSE("(?:for|re:?|to cover) ((?:{determiner} |{number} |{day} )?{word}(?: (?!{not-a-noun}\\b){word})?)"),
        SOURCE("{source} ({party})"),
        MONEY("{money}"),
        DESTINATION(
                "(?:{destination}|an?(?= {name})|between(?= {party} and)) ((?:(?<=between ){party} and )?{party})|(?<=[\\uE004] )({name})(?:'s way)"),
        PUNCTUATION("[-.,;:!?()\\n]");

        private final Pattern pattern;

        Part(String expression) {
            pattern = WORDS.pattern(
                    "(?:" + expression + ")(?:(?<=\\p{Punct}|\\n)|(?![\\p{L}\\p{N}\\p{Co}_]|['-]\\p{L}))");
        }
    }

    /** What stands right after a verb is a payee only if it is a directory name, is capitalised, or starts as "the plumber" does. */
    private static final Pattern OBJECT = WORDS.pattern(
            "(?: please)? (?!(?:{money}|{filler}|{document}|(?:the|this|that|my) (?:{document}|{reference})|(?:{modifier} )*(?:{payment}|charge|refund))(?![\\p{L}'-]| (?!{ends-phrase}\\b)\\p{L})|{number}|(?:the|this|that|my) {reference})({party})");

    private static final Pattern CAPITALISED = Pattern.compile(" (?!Payment|Invoice|Refund|Now|Please)\\p{Lu}\\p{Ll}");
    private static final Pattern ONE_WORD = WORDS.pattern(" (\\p{L}+)(?= {amount}| {number})");
    private static final Pattern KNOWN_OBJECT = WORDS.pattern("{name}|(?:him|her|them|the|my|our)\\b");
    private static final Pattern SECOND_ORDER = WORDS.pattern("(?s).*(?:{amount}|{number}).*\\b(?:and|then|also) $");
    private static final Pattern SAME_MONEY = WORDS.words("\\w+ (?:it|this|that|him|her|them|to)");
    /** A capitalised word after a plain one, as in "for goods COD", is no part of the same noun phrase. */
    private static final Pattern RUNS_ON = WORDS.pattern("(?:\\S+ )+(?!(?:{determiner}|cover) )\\p{Ll}+ \\p{Lu}\\S*");

    private static final Pattern ANY_WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Co}_']+|(?s:.)");
    private static final Set<Part> VERBS =
            EnumSet.of(Part.REFUND, Part.PAY, Part.CHARGE, Part.EITHER_WAY, Part.LOOSE_PAY);

    private static final Set<Part> BEFORE_NUMBER = EnumSet.of(Part.DESTINATION, Part.PAYMENT, Part.MONEY);

    /** @param part null for a word that belongs to no part */
    record Phrase(@Nullable Part part, int start, int end, String value) {}

    private final FoundValues found;
    private final String outline;
    private final List<Phrase> phrases = new ArrayList<>();

    /** @param outline the found values' outline, or a copy with some of it blanked */
    OrderGrammar(FoundValues found, String outline) {
        this.found = found;
        this.outline = outline;
        for (int at = 0; at < outline.length(); ) {
            at = outline.charAt(at) == ' ' ? at + 1 : read(at);
        }
    }

    private int read(int at) {
        for (Part part : Part.values()) {
            Matcher match = at(part.pattern, at);
            if (match.lookingAt()
                    && !isSecondOrder(part, at)
                    && !(part == Part.PURPOSE
                            && RUNS_ON.matcher(found.words(match)).matches())) {
                int value = match.groupCount() == 0 ? 0 : match.group(1) != null ? 1 : 2;
                phrases.add(new Phrase(
                        part, at, match.end(), found.text().substring(match.start(value), match.end(value))));
                return VERBS.contains(part) ? readObject(part, match.end()) : match.end();
            }
        }
        Matcher word = at(ANY_WORD, at);
        int end = word.lookingAt() ? word.end() : at + 1;
        phrases.add(new Phrase(null, at, end, found.text().substring(at, end)));
        return end;
    }

    /** The name after a verb is the payee, except after "charge", where it is the payer. */
    private int readObject(Part verb, int at) {
        // In "Pay An $50", a word that the grammar knows is a name.
        boolean capitalised =
                CAPITALISED.matcher(found.text()).region(at, outline.length()).lookingAt()
                        && at(ONE_WORD, at).lookingAt();
        Matcher object = at(capitalised ? ONE_WORD : OBJECT, at);
        if (!object.lookingAt()) {
            return at;
        }
        String words = found.text().substring(object.start(1), object.end(1));
        // In "refund the shipping", the words say how much and not to whom.
        boolean known = at(KNOWN_OBJECT, object.start(1)).lookingAt()
                && !(verb == Part.REFUND && words.matches("(?i)(?:the|my|our) .*"));
        if (!known && !Character.isUpperCase(words.charAt(0))) {
            return at;
        }
        phrases.add(
                new Phrase(verb == Part.CHARGE ? Part.SOURCE : Part.DESTINATION, object.start(1), object.end(), words));
        return object.end();
    }

    /** "Take $5 and send it to Dana" is one order, and "pay $5 and send Dana a payment" is two. */
    private boolean isSecondOrder(Part part, int at) {
        return VERBS.contains(part)
                && hasVerb()
                && SECOND_ORDER.matcher(outline).region(0, at).matches()
                && !at(SAME_MONEY, at).lookingAt();
    }

    boolean parsed() {
        return hasVerb() && all(null).isEmpty() && all(Part.AMOUNT).stream().noneMatch(this::isStrayNumber);
    }

    /** A number with no currency may belong to what stands before it, as in "for seat 12" and "invoice 8120, 8121". */
    private boolean isStrayNumber(Phrase amount) {
        return found.amounts().stream().anyMatch(span -> span.start() == amount.start() && !span.hasCurrency())
                && phrases.stream()
                        .filter(phrase -> phrase.end() <= amount.start() && phrase.part() != Part.FILLER)
                        .reduce((earlier, later) -> later)
                        .filter(last -> VERBS.contains(last.part()) || BEFORE_NUMBER.contains(last.part()))
                        .isEmpty();
    }

    boolean hasVerb() {
        return phrases.stream().anyMatch(phrase -> VERBS.contains(phrase.part()));
    }

    boolean has(Part part) {
        return !all(part).isEmpty();
    }

    List<Phrase> all(@Nullable Part part) {
        return phrases.stream().filter(phrase -> phrase.part() == part).toList();
    }

    /** The clauses in which a verb gives an order: no unread word stands before it, or it follows "please". */
    List<List<Phrase>> orders() {
        List<List<Phrase>> clauses = new ArrayList<>();
        for (Phrase phrase : phrases) {
            boolean ends = phrase.part() == Part.PUNCTUATION || phrase.value().equalsIgnoreCase("please");
            // In "On Friday, pay Dana", the day belongs to the order that follows it.
            if (clauses.isEmpty() || (ends && !isOnlyDay(clauses.get(clauses.size() - 1)))) {
                clauses.add(new ArrayList<>());
            }
            clauses.get(clauses.size() - 1).add(phrase);
        }
        return clauses.stream()
                .filter(clause -> clause.stream()
                        .takeWhile(phrase -> phrase.part() != null)
                        .anyMatch(phrase -> VERBS.contains(phrase.part())))
                .toList();
    }

    private static boolean isOnlyDay(List<Phrase> clause) {
        return clause.stream().allMatch(phrase -> phrase.part() == Part.DAY || phrase.part() == Part.PUNCTUATION);
    }

    /** The part that a position belongs to. */
    boolean isIn(Part part, int position) {
        return all(part).stream().anyMatch(phrase -> phrase.start() <= position && position < phrase.end());
    }

    /** The phrase before or after a position. */
    Optional<Phrase> before(int position) {
        return phrases.stream().filter(phrase -> phrase.end() <= position).reduce((earlier, later) -> later);
    }

    Optional<Phrase> after(int position) {
        return phrases.stream().filter(phrase -> phrase.start() >= position).findFirst();
    }

    private Matcher at(Pattern pattern, int position) {
        return pattern.matcher(outline).region(position, outline.length()).useTransparentBounds(true);
    }
}
