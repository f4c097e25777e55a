/** Finds everything in a text that could be an amount of money, in any language that ICU has data for. It has no side effects. */
@NullMarked
package dev.paymentagent.agent.amounts;

import org.jspecify.annotations.NullMarked;
