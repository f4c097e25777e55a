/** Money, the states of a payment, and the port to a payment provider. Uses no Spring. */
@NullMarked
package dev.paymentagent.payment;

import org.jspecify.annotations.NullMarked;
