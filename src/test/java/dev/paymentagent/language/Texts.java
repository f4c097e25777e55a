package dev.paymentagent.language;

import java.util.Currency;
import java.util.List;

/** What the tests ask about a text. */
final class Texts {

    private Texts() {}

    /** The unambiguous amounts, in order. */
    static List<Amount> amountsIn(String text, Currency defaultCurrency) {
        return OrderReader.read(text, defaultCurrency).amounts().stream()
                .filter(AmountCandidate::certain)
                .map(AmountCandidate::amount)
                .toList();
    }

    static boolean mayHoldCard(String text) {
        return !CardNumbers.mask(text).equals(text);
    }
}
