/** The {@code check} command, which tries the user's settings against the real database, provider, models and agents. */
@NullMarked
package dev.paymentagent.check;

import org.jspecify.annotations.NullMarked;
