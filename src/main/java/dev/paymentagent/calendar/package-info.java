/** The company's time zone, in which every day and month begins. */
@NullMarked
package dev.paymentagent.calendar;

import org.jspecify.annotations.NullMarked;
