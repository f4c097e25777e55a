/** Asks remote agents for a verdict on a payment, over A2A 1.0. Hand-offs and circuits are elsewhere. */
@NullMarked
package dev.paymentagent.risk;

import org.jspecify.annotations.NullMarked;
