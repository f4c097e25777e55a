package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.Amount;
import java.util.Currency;
import java.util.List;
import java.util.Objects;

/** What the tests ask about a text. */
final class Texts {

    private Texts() {}

    /** The unambiguous amounts, in order. */
    static List<Amount> amountsIn(String text, Currency defaultCurrency) {
        return AmountFinder.find(Tokenizer.split(text), defaultCurrency).stream()
                .map(AmountMention::amount)
                .filter(Objects::nonNull)
                .toList();
    }

    static boolean mayHoldCard(String text) {
        return !CardNumbers.mask(text).equals(text);
    }
}
