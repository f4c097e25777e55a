/** Stripe as a payment provider: create a PaymentIntent, confirm it off-session, and ask again when in doubt. */
@NullMarked
package dev.paymentagent.stripe;

import org.jspecify.annotations.NullMarked;
