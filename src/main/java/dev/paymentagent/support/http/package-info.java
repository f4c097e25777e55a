/** An HTTP client that sends a request at most once, within a deadline and a size limit. */
@NullMarked
package dev.paymentagent.support.http;

import org.jspecify.annotations.NullMarked;
