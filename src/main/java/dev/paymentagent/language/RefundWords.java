package dev.paymentagent.language;

import dev.paymentagent.language.Analysis.Trait;
import java.util.List;
import java.util.Map;

/** Reads what a text says about a refund: whether one is wanted, and whether of all of a payment or of a part. */
final class RefundWords {

    private RefundWords() {}

    /** @param live the outline, less the clauses that refuse, quote or ask for money */
    static List<Trait> traitsOf(String outline, String live, boolean parsed, boolean hasPurpose) {
        boolean refuses = says(outline, "{refuses-refund}");
        return Map.of(
                        Trait.REFUSES_REFUND,
                        refuses,
                        Trait.ABOUT_REFUND,
                        says(outline, "{about-refund}") && !refuses,
                        Trait.IN_FULL,
                        says(live, "{refund-in-full}") && !says(live, "{cost}"),
                        Trait.WHOLE_PAYMENT,
                        says(live, "{whole-payment}") || (parsed && !hasPurpose),
                        Trait.PART,
                        parsed ? hasPurpose : says(live, "{part}|{inexact-amount}"),
                        Trait.NAMED_PART,
                        says(live, "{named-part}"),
                        Trait.DEDUCTION,
                        says(live, "{deduction}"),
                        Trait.DEDUCTS_AMOUNT,
                        says(live, "{deduction}[^.,;!?]*(?:{amount}|{number})"))
                .entrySet()
                .stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .toList();
    }

    private static boolean says(String text, String words) {
        return OrderReader.pattern(words).matcher(text).find();
    }
}
