/** What is stored, and its SQL. Methods that write must be called inside {@code Transactions}. */
@NullMarked
package dev.paymentagent.ledger;

import org.jspecify.annotations.NullMarked;
