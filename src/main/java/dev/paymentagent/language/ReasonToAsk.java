package dev.paymentagent.language;

import dev.paymentagent.payment.PaymentKind;
import java.util.Set;

/** Why a text is not one plain order to move money now, with the question that the caller is asked. */
public enum ReasonToAsk {
    NEGATION("The text has %s, which may mean not to go ahead. What, if anything, should be done now?"),
    QUESTION("This may be a question, and not an order. What, if anything, should be done now?"),
    COMPLAINT("The text has %s, so it may be a complaint or a quotation. What, if anything, should be paid now?"),
    REQUEST_FOR_MONEY("The text has %s, so it may ask to receive money. What, if anything, should be done now?"),
    PAST("The text has %s, so it may be about an earlier payment. What, if anything, should be done now?"),
    FUTURE("The text has %s, which may mean later. Name a day to schedule it. Or should this be done now?"),
    CONDITIONAL(
            "The text has %s, which may set a condition, and payments cannot wait on one. Should this be done now?"),
    RECURRING(
            "The text has %s, which may mean more than once, and payments cannot repeat. Should this be done once, now?"),
    INEXACT_AMOUNT("The text has %s, so the amount may be a range, a share or an estimate. What is the exact amount?"),
    SEVERAL_AMOUNTS("The text holds several amounts. Which one amount should be paid?"),
    SEVERAL_ORDERS("The text holds several orders or payees. Which one payment should be made?"),
    UNCLEAR_AMOUNT("The amount can be read in more than one way. What is it, written like 1234.50 USD?"),
    UNCLEAR_DIRECTION("This could be a new payment or the refund of an earlier one. Is it \"pay\" or \"refund\"?"),
    /** No word says which way the money goes, and a charge is never assumed. */
    UNKNOWN_DIRECTION("I cannot tell whether this is a payment or a refund. Is it \"pay\" or \"refund\"?"),
    QUALIFIED_AMOUNT(
            "The text has %s, so tax may have to be added. What is the exact total, written like 1234.50 USD?"),
    MASKED_NUMBER("A number that might be a card's was masked. What is the id of the payment to refund?"),
    NO_AMOUNT("What amount should be paid?"),
    /** Nothing rules out paying, but the grammar finds no order. */
    NOT_UNDERSTOOD("I could not read all of this as an order. What should be done?");

    private final String question;

    ReasonToAsk(String question) {
        this.question = question;
    }

    String question(String words, PaymentKind kind) {
        return question.replace("be paid", kind == PaymentKind.REFUND ? "be refunded" : "be paid")
                .replace("%s", '"' + words + '"');
    }

    public boolean isAboutAmount() {
        return Set.of(INEXACT_AMOUNT, SEVERAL_AMOUNTS, UNCLEAR_AMOUNT, QUALIFIED_AMOUNT, NO_AMOUNT)
                .contains(this);
    }
}
