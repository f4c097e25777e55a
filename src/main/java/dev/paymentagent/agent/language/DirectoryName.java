package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One name from the payee directory, and where a text has it. */
final class DirectoryName {

    private static final Phrases TO = new Phrases("to");

    private final String name;
    private final Tokens words;
    private final boolean ordinaryWord;

    /** @param ordinaryWord whether the name also means something in an order, as "Monthly" and "Right Now" do */
    DirectoryName(String name, boolean ordinaryWord) {
        this.name = name;
        this.words = Tokenizer.split(name);
        this.ordinaryWord = ordinaryWord;
    }

    /** The text with each occurrence of the name as one token, or nothing if it has none. */
    Optional<Tokens> gatherIn(Tokens text) {
        List<Token> gathered = new ArrayList<>();
        int index = 0;
        while (index < text.size()) {
            int end = index + words.size();
            if (end > index && isSpelledAt(text, index) && !marksCurrency(text, index, end) && isMeantAt(text, index)) {
                gathered.add(Token.name(
                        asTyped(text.text(index, end)), text.at(index).glued()));
                index = end;
            } else {
                gathered.add(text.at(index++));
            }
        }
        return gathered.stream().anyMatch(Token::isName) ? Optional.of(new Tokens(gathered)) : Optional.empty();
    }

    private boolean isSpelledAt(Tokens text, int start) {
        return IntStream.range(0, words.size())
                .allMatch(i -> text.at(start + i).is(words.at(i).word()));
    }

    /** With a payee "Acme EUR", the order "pay Acme EUR 50" is still in euros. A name is never part of a number. */
    private static boolean marksCurrency(Tokens text, int start, int end) {
        Token next = text.at(end);
        Token previous = text.at(start - 1);
        boolean touches = (next.glued() && (next.is("$") || next.is(Kind.NUMBER)))
                || (text.at(start).glued() && CurrencyNames.isUnit(previous.word()));
        return touches || (next.is(Kind.NUMBER) && CurrencyMark.before(text, end - 1) != null);
    }

    /** An ordinary word is a name only after "to", or when it is capitalised after a verb. "Pay 50" names nobody. */
    private boolean isMeantAt(Tokens text, int start) {
        Token first = text.at(start);
        boolean shouted = text.at(start - 1).isUpperCase() && first.isUpperCase();
        boolean standsOut = first.is(Kind.NUMBER)
                ? words.size() > 1
                : !Character.isLowerCase(first.text().codePointAt(0)) && !shouted;
        return !ordinaryWord || TO.at(text, start - 1) || (Lexicon.VERB.at(text, start - 1) && standsOut);
    }

    /** The directory finds a name whatever its case and accents, but not with other spacing or dashes. */
    private String asTyped(String typed) {
        return Names.key(typed).equals(Names.key(name)) ? typed : name;
    }
}
