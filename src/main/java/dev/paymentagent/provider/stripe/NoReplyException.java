package dev.paymentagent.provider.stripe;

import com.stripe.exception.ApiConnectionException;

/** Thrown when a request to Stripe gets no complete reply. */
final class NoReplyException extends ApiConnectionException {

    final String reason;

    /** False only when it is certain that the request never left. */
    final boolean maybeSent;

    NoReplyException(String reason, boolean maybeSent) {
        super("No reply from Stripe: " + reason);
        this.reason = reason;
        this.maybeSent = maybeSent;
    }
}
