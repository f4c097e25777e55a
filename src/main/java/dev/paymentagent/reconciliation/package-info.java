/** Keeps the ledger in step with the provider's books. */
@NullMarked
package dev.paymentagent.reconciliation;

import org.jspecify.annotations.NullMarked;
