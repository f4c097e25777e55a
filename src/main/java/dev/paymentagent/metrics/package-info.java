/** Metrics and traces. Every label comes from code or configuration, never from a request. */
@NullMarked
package dev.paymentagent.metrics;

import org.jspecify.annotations.NullMarked;
