/** The {@code payments.*} settings, checked at start-up, and the callers and policies that they describe. */
@NullMarked
package dev.paymentagent.settings;

import org.jspecify.annotations.NullMarked;
