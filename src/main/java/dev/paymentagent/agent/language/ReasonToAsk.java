package dev.paymentagent.agent.language;

/** Why a text is not one plain order to move money now, with the question that the caller is asked. */
public enum ReasonToAsk {
    NEGATION("The text says not to do something. What, if anything, should be paid now?"),
    QUESTION("This reads as a question, not an order. What, if anything, should be paid now?"),
    COMPLAINT("This reads as a complaint, not an order. What, if anything, should be paid now?"),
    REQUEST_FOR_MONEY("This reads as a request to receive money. What, if anything, should be paid out?"),
    PAST("This describes a past payment. What, if anything, should be paid now?"),
    FUTURE("Payments cannot be scheduled. Should this be paid now?"),
    CONDITIONAL("Payments cannot wait on a condition. Should this be paid now, unconditionally?"),
    RECURRING("Payments cannot repeat by themselves. Should one payment be made now?"),
    INEXACT_AMOUNT("The amount is a range, a share or an estimate. What exact amount should be paid?"),
    SEVERAL_AMOUNTS("The text holds several amounts. Which one amount should be paid?"),
    SEVERAL_ORDERS("The text holds several orders or payees. Which one payment should be made?"),
    UNCLEAR_AMOUNT("The amount can be read in more than one way. What is it, written like 1234.50 USD?"),
    UNCLEAR_DIRECTION("This could be a new payment or the refund of an earlier one. Is it \"pay\" or \"refund\"?"),
    /** No word says which way the money goes, and a charge is never assumed. */
    UNKNOWN_DIRECTION("I cannot tell whether this is a payment or a refund. Is it \"pay\" or \"refund\"?"),
    QUALIFIED_AMOUNT(
            "A word that I cannot read may change the amount. What is the exact total, written like 1234.50 USD?"),
    MASKED_NUMBER("A number that might be a card's was masked. What is the id of the payment to refund?"),
    NO_AMOUNT("What amount should be paid?"),
    /** Nothing rules out paying, but the grammar finds no order. Only in this case may a model find one. */
    NOT_UNDERSTOOD("I could not read this as an order. What should be paid, as in \"Pay Dana $50\"?");

    private final String question;

    ReasonToAsk(String question) {
        this.question = question;
    }

    public String question() {
        return question;
    }

    /** Whether the grammar failed because of words that it does not know. */
    public boolean isAboutUnknownWords() {
        return this == NOT_UNDERSTOOD || this == UNKNOWN_DIRECTION || this == QUALIFIED_AMOUNT;
    }

    /** Whether nothing may be paid, whatever a model proposes. */
    public boolean forbidsPayment() {
        return this != NOT_UNDERSTOOD;
    }
}
