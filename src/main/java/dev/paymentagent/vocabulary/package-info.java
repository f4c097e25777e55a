/** Runs during the build, and writes the scanner's vocabulary from ICU's data. Reading that data takes seconds. */
@NullMarked
package dev.paymentagent.vocabulary;

import org.jspecify.annotations.NullMarked;
