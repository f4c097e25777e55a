/** Settles payments whose outcome is unknown, and compares our books with the provider's. */
@NullMarked
package dev.paymentagent.processing.reconciliation;

import org.jspecify.annotations.NullMarked;
