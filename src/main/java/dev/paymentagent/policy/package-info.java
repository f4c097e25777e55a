/** What each caller's agent may do: its limits, its thresholds, its models and the tools that are switched on. */
@NullMarked
package dev.paymentagent.policy;

import org.jspecify.annotations.NullMarked;
