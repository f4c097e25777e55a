/** Runs a graph of payments, each step as an ordinary run, and halts whatever depends on a step that failed. */
@NullMarked
package dev.paymentagent.workflow;

import org.jspecify.annotations.NullMarked;
