/** Shared metrics and tracing. Every label comes from code or configuration, never from a request. */
@NullMarked
package dev.paymentagent.support.metrics;

import org.jspecify.annotations.NullMarked;
