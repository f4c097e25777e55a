package dev.paymentagent.document;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.language.Folding;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the words beside an amount say that it is. The first kind that matches is taken. */
enum AmountLabel {
    CHANGE(-40),
    /** An old balance, or what is due only with a late fee or a discount. */
    NOT_NOW(-30),
    DUE(130),
    ROUNDED(110),
    COUNT(-60),
    GROSS(70),
    PART(-20),
    TENDERED(-10),
    /** On an invoice it is before tax, and on a receipt it is often the last total. */
    NET_TOTAL(30),
    TOTAL(50),
    AMOUNT(20),
    NONE(0);

    final int score;
    private final Pattern words;

    AmountLabel(int score) {
        this.score = score;
        this.words = PrintedFields.WORDS.words(
                score == 0 ? "(?!)" : "{" + EnumNames.of(this).replace('_', '-') + "}");
    }

    static AmountLabel of(String words) {
        String folded = Folding.of(words).replaceAll(" +", " ");
        return Stream.of(values())
                .filter(label -> label.words.matcher(folded).find())
                .findFirst()
                .orElse(NONE);
    }

    boolean isTotal() {
        return score >= TOTAL.score;
    }
}
