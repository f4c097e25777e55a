package dev.paymentagent.ledger;

/** Why a payment needs an operator. */
public enum FlagReason {
    NO_ANSWER("could not be settled by asking the provider"),
    TOO_SLOW("has been processing for longer than any payment should"),
    CHANGED("was changed by the provider after it had settled"),
    DISPUTED("is disputed"),
    CONFLICT("shares its key or its reference with another payment, since an import"),
    PAYEE_OWED("is a refund that failed after its money was taken back from the payee"),
    PAYEE_CHANGED("was scheduled, and was not sent because its payee had changed"),
    NOT_BOOKED("was exported days ago, and no statement has shown its debit"),
    UNCLEAR_REPORT("may be meant by a bank report that does not match it exactly"),
    NAME_MISMATCH("has a holder's name that the payee's bank did not confirm"),
    RETURNED("was sent back by the payee's bank"),
    DEBITED_TWICE("was debited more than once"),
    MAY_BE_AT_BANK("may already be at the bank, in a file that was withdrawn or that a restore has lost");

    private final String words;

    FlagReason(String words) {
        this.words = words;
    }

    public String words() {
        return words;
    }
}
