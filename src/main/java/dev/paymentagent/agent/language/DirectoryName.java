package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * One name from the payee directory, which can be looked for in a text.
 *
 * @param ordinaryWord whether the name also means something in an order, as "Monthly" and "Right Now" do
 */
record DirectoryName(String name, Tokens words, boolean ordinaryWord) {

    /** The text with each occurrence of the name as one token, or nothing if it has none. */
    Optional<Tokens> mergedInto(Tokens text) {
        List<Token> merged = new ArrayList<>();
        int index = 0;
        while (index < text.size()) {
            int end = index + words.size();
            if (end > index && isSpelledAt(text, index) && !marksCurrency(text, index, end) && isMeantAt(text, index)) {
                merged.add(Token.name(
                        asTyped(text.text(index, end)), text.at(index).attached()));
                index = end;
            } else {
                merged.add(text.at(index++));
            }
        }
        return merged.stream().anyMatch(Token::isName) ? Optional.of(new Tokens(merged)) : Optional.empty();
    }

    private boolean isSpelledAt(Tokens text, int start) {
        return IntStream.range(0, words.size())
                .allMatch(i -> text.at(start + i).is(words.at(i).word()));
    }

    /** With a payee "Acme EUR", the order "pay Acme EUR 50" is still in euros. A name is never part of a number. */
    private static boolean marksCurrency(Tokens text, int start, int end) {
        Token next = text.at(end);
        Token previous = text.at(start - 1);
        boolean touches = (next.attached() && (next.is("$") || next.is(Kind.NUMBER)))
                || (text.at(start).attached() && CurrencyNames.isUnit(previous.word()));
        return touches || (next.is(Kind.NUMBER) && CurrencyMark.before(text, end - 1) != null);
    }

    /** An ordinary word is a name only after "to", or when it is capitalised after a verb. "Pay 50" names nobody. */
    private boolean isMeantAt(Tokens text, int start) {
        Token first = text.at(start);
        boolean allCapitals = text.at(start - 1).isUpperCase() && first.isUpperCase();
        boolean looksLikeName = first.is(Kind.NUMBER)
                ? words.size() > 1
                : !Character.isLowerCase(first.text().codePointAt(0)) && !allCapitals;
        return !ordinaryWord || text.at(start - 1).is("to") || (Lexicon.VERB.at(text, start - 1) && looksLikeName);
    }

    /** The directory finds a name whatever its case and accents, but not with other spacing or dashes. */
    private String asTyped(String typed) {
        return Names.key(typed).equals(Names.key(name)) ? typed : name;
    }
}
