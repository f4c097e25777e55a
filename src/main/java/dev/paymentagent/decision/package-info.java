/**
 * Turns a request into a decision: pre-flight, the agent loop, brakes, grounding, policy, risk and fallbacks. It writes
 * nothing, and sees the world only through {@link dev.paymentagent.run.Outside}. Start at {@link
 * dev.paymentagent.decision.Decider}.
 */
@NullMarked
package dev.paymentagent.decision;

import org.jspecify.annotations.NullMarked;
