/** Finds amounts, payees and orders in English text. It has no side effects. */
@NullMarked
package dev.paymentagent.agent.language;

import org.jspecify.annotations.NullMarked;
