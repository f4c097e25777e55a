package dev.paymentagent.language;

/**
 * An amount that a text may mean.
 *
 * @param evidence the words that it rests on
 * @param certain whether those words can mean nothing else. The text may still hold other amounts
 */
public record AmountCandidate(Amount amount, String evidence, boolean certain) {

    public AmountCandidate {
        amount = amount.normalized();
    }
}
