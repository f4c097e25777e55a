package dev.paymentagent.agent.language;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the grammar found in a text.
 *
 * @param understood whether there is an order verb, and every word was parsed
 * @param several whether there is more than one order or payee
 * @param purposes the indexes of the tokens that say what the payment is for
 * @param verbs the indexes at which order verbs start, such as "pay" or "make a payment"
 * @param unparsed the indexes of the tokens that belong to no part of an order
 */
record ParsedOrder(
        boolean understood,
        @Nullable String payee,
        boolean several,
        @Nullable String source,
        Set<Integer> purposes,
        Set<Integer> verbs,
        Set<Integer> unparsed,
        List<String> strayWords) {

    boolean inPurpose(int index) {
        return purposes.contains(index);
    }
}
