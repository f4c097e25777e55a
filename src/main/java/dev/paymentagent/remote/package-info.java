/** Calls to other services, each with a bound on its time and on the size of its reply. */
@NullMarked
package dev.paymentagent.remote;

import org.jspecify.annotations.NullMarked;
