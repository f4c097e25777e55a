/** Shared beans, the schedule of background workers, and the start-up check of setting names. */
@NullMarked
package dev.paymentagent.app;

import org.jspecify.annotations.NullMarked;
