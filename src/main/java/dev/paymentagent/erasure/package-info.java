/** Removes one person's names, accounts, texts and documents from every table, and keeps the amounts and ids. */
@NullMarked
package dev.paymentagent.erasure;

import org.jspecify.annotations.NullMarked;
