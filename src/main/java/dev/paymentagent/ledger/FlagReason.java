package dev.paymentagent.ledger;

/** Why a payment needs an operator. */
public enum FlagReason {
    NO_ANSWER("could not be settled by asking the provider"),
    TOO_SLOW("has been processing for longer than any payment should"),
    CHANGED("was changed by the provider after it had settled"),
    DISPUTED("is disputed"),
    CONFLICT("shares its key or its reference with another payment, since an import"),
    PAYEE_OWED("is a refund that failed after its money was taken back from the payee");

    private final String words;

    FlagReason(String words) {
        this.words = words;
    }

    String words() {
        return words;
    }
}
