/** Turns a request into a decision: the agent loop, brakes, grounding, policy rules and fallbacks. It has no side effects. */
@NullMarked
package dev.paymentagent.agent.core;

import org.jspecify.annotations.NullMarked;
