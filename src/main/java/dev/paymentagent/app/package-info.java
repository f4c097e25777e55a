/** The wiring: the clock, the schedule of workers, and the commands of the jar. */
@NullMarked
package dev.paymentagent.app;

import org.jspecify.annotations.NullMarked;
