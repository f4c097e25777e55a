/** The {@code check} command, which tries everything that the settings name. */
@NullMarked
package dev.paymentagent.cli.check;

import org.jspecify.annotations.NullMarked;
