/** Finds amounts and orders in text. Pure functions, and no guessing. */
@NullMarked
package dev.paymentagent.language;

import org.jspecify.annotations.NullMarked;
