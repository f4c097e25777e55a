/** The commands of the jar. */
@NullMarked
package dev.paymentagent.cli;

import org.jspecify.annotations.NullMarked;
