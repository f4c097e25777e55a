/** Asks remote risk agents for a verdict over the A2A protocol. */
@NullMarked
package dev.paymentagent.agent.risk;

import org.jspecify.annotations.NullMarked;
