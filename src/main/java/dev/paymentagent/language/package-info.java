/** Finds amounts, names, references and days in a text, and reads plain orders with a small grammar. It is pure. */
@NullMarked
package dev.paymentagent.language;

import org.jspecify.annotations.NullMarked;
