package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds invoice and order numbers, such as "invoice 7" and "INV-7". */
final class InvoiceReferences {

    private static final Phrases LABELLED = new Phrases(
            "invoice|order|bill|reference|ref|po|inv|receipt|booking number|no|id? .|:? #? <number>|<code>|<time>");
    private static final Pattern PREFIXED = Pattern.compile("(?:inv|ord|po|ref)-?\\d.*");

    private InvoiceReferences() {}

    /** The number of tokens in the reference at the index, its label included; 0 if there is none. */
    static int lengthAt(Tokens tokens, int index) {
        Token token = tokens.at(index);
        if (token.is(Kind.CODE) && PREFIXED.matcher(token.word()).matches()) {
            return 1;
        }
        return token.is("#") && tokens.at(index + 1).is(Kind.NUMBER) ? 2 : LABELLED.lengthAt(tokens, index);
    }

    /** The distinct references, without their labels. */
    static List<String> in(Tokens tokens) {
        Set<String> found = new LinkedHashSet<>();
        for (int i = 0; i < tokens.size(); i++) {
            int length = lengthAt(tokens, i);
            if (length > 0) {
                found.add(tokens.at(i + length - 1).text());
            }
        }
        return List.copyOf(found);
    }
}
