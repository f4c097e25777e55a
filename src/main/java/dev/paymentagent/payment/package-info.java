/** Money, the states of a payment, and the port to a payment provider. Knows only the JDK. */
@NullMarked
package dev.paymentagent.payment;

import org.jspecify.annotations.NullMarked;
