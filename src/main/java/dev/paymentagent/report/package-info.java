/** Exports and totals for closing the month. Nothing here changes a payment. */
@NullMarked
package dev.paymentagent.report;

import org.jspecify.annotations.NullMarked;
