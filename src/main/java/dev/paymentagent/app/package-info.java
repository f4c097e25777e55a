/** Starts the service: shared beans, the list of workers, and the check of setting names. */
@NullMarked
package dev.paymentagent.app;

import org.jspecify.annotations.NullMarked;
