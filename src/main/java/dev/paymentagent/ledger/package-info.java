/** The stored payments. Only the classes whose names end in Ledger change one. */
@NullMarked
package dev.paymentagent.ledger;

import org.jspecify.annotations.NullMarked;
