/** Small helpers and error types that every subject uses. */
@NullMarked
package dev.paymentagent.support;

import org.jspecify.annotations.NullMarked;
