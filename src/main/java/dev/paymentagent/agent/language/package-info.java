/** Finds the values in an instruction, and reads plain English orders. It has no side effects. */
@NullMarked
package dev.paymentagent.agent.language;

import org.jspecify.annotations.NullMarked;
