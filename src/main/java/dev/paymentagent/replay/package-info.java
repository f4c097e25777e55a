/**
 * Decides recorded runs again, and scores instruction sets. Nothing here can reach the ledger, a circuit, a remote agent
 * or a live provider: records come in as JSON, and the model comes in as a function.
 */
@NullMarked
package dev.paymentagent.replay;

import org.jspecify.annotations.NullMarked;
