/** The record of each request: what was asked, what was decided, and which brakes fired. */
@NullMarked
package dev.paymentagent.run;

import org.jspecify.annotations.NullMarked;
