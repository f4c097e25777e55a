/** Held payments and paused runs, which wait for a person. */
@NullMarked
package dev.paymentagent.processing.approval;

import org.jspecify.annotations.NullMarked;
