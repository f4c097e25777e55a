/** Shared beans, the schedule of background workers, and checks of the settings at start-up. */
@NullMarked
package dev.paymentagent.app;

import org.jspecify.annotations.NullMarked;
