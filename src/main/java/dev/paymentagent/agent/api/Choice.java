package dev.paymentagent.agent.api;

import dev.paymentagent.support.Sha256;

/**
 * A complete order that the caller can confirm. It is frozen with the payee's account as it was when it was offered.
 *
 * @param evidence the words that it rests on
 */
public record Choice(String id, Intent intent, String evidence) {

    /** The id comes from the order, so an id that is sent to the wrong question cannot select a different order. */
    public static Choice of(Intent intent, String evidence) {
        return new Choice("choice_" + Sha256.of(intent.describe()).substring(0, 12), intent, evidence);
    }
}
