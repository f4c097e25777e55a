/** Guards each dependency with a Resilience4j circuit breaker. One database row for each circuit shares its state, so that all replicas open together and only one sends the trial call. */
@NullMarked
package dev.paymentagent.circuit;

import org.jspecify.annotations.NullMarked;
