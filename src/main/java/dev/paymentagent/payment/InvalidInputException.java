package dev.paymentagent.payment;

/** Input that we refuse. The message names the cause and is fit to show to the sender. */
public class InvalidInputException extends IllegalArgumentException {

    public InvalidInputException(String message) {
        super(message);
    }
}
