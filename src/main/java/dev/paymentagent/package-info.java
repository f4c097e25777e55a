/** Starts the service. */
@NullMarked
package dev.paymentagent;

import org.jspecify.annotations.NullMarked;
