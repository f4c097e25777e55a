/** Shares a replica among its callers. */
@NullMarked
package dev.paymentagent.support.load;

import org.jspecify.annotations.NullMarked;
