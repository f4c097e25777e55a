/** The values that describe one run, and the one port through which deciding sees the outside. */
@NullMarked
package dev.paymentagent.run;

import org.jspecify.annotations.NullMarked;
