/** The state of a circuit as a plain value, so that the decision logic can read and record it. */
@NullMarked
package dev.paymentagent.circuit.state;

import org.jspecify.annotations.NullMarked;
