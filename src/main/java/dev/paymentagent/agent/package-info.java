/** Connects the decision engine to the live service: the policy, the model, the risk agents and the ledger. */
@NullMarked
package dev.paymentagent.agent;

import org.jspecify.annotations.NullMarked;
