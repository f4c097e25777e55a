/** Decides what a request asks for. It is pure, and reaches the outside only through {@link dev.paymentagent.decision.DecisionPort}. */
@NullMarked
package dev.paymentagent.decision;

import org.jspecify.annotations.NullMarked;
