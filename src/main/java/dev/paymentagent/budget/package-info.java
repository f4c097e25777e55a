/** Budgets, which cap the amount or the number of payments in a window of time. */
@NullMarked
package dev.paymentagent.budget;

import org.jspecify.annotations.NullMarked;
