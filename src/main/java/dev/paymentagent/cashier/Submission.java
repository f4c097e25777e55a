package dev.paymentagent.cashier;

import dev.paymentagent.ledger.Run;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Request;
import org.jspecify.annotations.Nullable;

/**
 * A request that has been checked and is ready to run.
 *
 * @param budget replaces the configured model budget, for a step of a workflow
 */
public record Submission(
        Request request, Run.Origin origin, @Nullable Budget budget) {}
