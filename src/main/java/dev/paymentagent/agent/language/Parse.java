package dev.paymentagent.agent.language;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the grammar found in a text.
 *
 * @param understood whether there is an order and every word is accounted for
 * @param several whether there is more than one order or payee
 * @param purposes the indexes of the tokens that say what the payment is for
 * @param frames the indexes at which the words of an order start, such as "pay" or "make a payment"
 * @param unread the indexes of the tokens that fit nowhere
 */
record Parse(
        boolean understood,
        @Nullable String payee,
        boolean several,
        @Nullable String source,
        Set<Integer> purposes,
        Set<Integer> frames,
        Set<Integer> unread,
        List<String> strayWords) {

    boolean inPurpose(int index) {
        return purposes.contains(index);
    }
}
