/** How much work one replica takes on, and how callers share it. */
@NullMarked
package dev.paymentagent.admission;

import org.jspecify.annotations.NullMarked;
