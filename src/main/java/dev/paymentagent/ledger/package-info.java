/** The stored payments. {@link dev.paymentagent.ledger.Ledger} makes every change to one. */
@NullMarked
package dev.paymentagent.ledger;

import org.jspecify.annotations.NullMarked;
