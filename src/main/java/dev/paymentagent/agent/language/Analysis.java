package dev.paymentagent.agent.language;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.amounts.Amount;
import java.util.Map;
import java.util.Set;

/**
 * A reading, with the further findings that a question and its choices are made from. Only the reading is recorded.
 *
 * @param doubtWords the words that gave the reason to ask. Empty if no particular words did
 * @param amounts each amount that the grammar is sure of, with its words
 * @param understood whether there is an order verb, and every word was parsed
 * @param clearApartFromAmount whether knowing the amount would settle everything that the grammar has to ask
 * @param opposed whether the text plainly withdraws the order, only asks, asks for money, or says that tax is to be added
 */
public record Analysis(
        Reading reading,
        String doubtWords,
        Map<Amount, String> amounts,
        Set<Verb> verbs,
        boolean understood,
        boolean clearApartFromAmount,
        boolean opposed) {

    /** What a text's verbs say to do with money. */
    public enum Verb {
        PAY,
        /** Take money from someone, as in "charge Dana". */
        CHARGE,
        REFUND
    }

    /** The question about the reading's reason to ask. */
    public String question() {
        return requireNonNull(reading.reasonToAsk()).question(doubtWords);
    }

    public Analysis with(Reading other) {
        return new Analysis(other, doubtWords, amounts, verbs, understood, clearApartFromAmount, opposed);
    }
}
