/** The payment agent. It connects the pure decision logic to the model, the risk agents and the ledger. */
@NullMarked
package dev.paymentagent.agent;

import org.jspecify.annotations.NullMarked;
