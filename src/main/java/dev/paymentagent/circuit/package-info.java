/**
 * Guards each dependency with a circuit. Resilience4j counts results in each replica; a row shares the trip, the trial
 * and an operator's word with the rest of the fleet.
 */
@NullMarked
package dev.paymentagent.circuit;

import org.jspecify.annotations.NullMarked;
