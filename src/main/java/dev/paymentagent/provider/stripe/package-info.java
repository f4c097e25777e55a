/** The Stripe provider. */
@NullMarked
package dev.paymentagent.provider.stripe;

import org.jspecify.annotations.NullMarked;
