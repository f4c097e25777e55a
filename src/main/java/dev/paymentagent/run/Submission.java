package dev.paymentagent.run;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.payment.IdempotencyKey;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A request that has been validated and is ready to be decided.
 *
 * @param budget replaces the configured model budget, for a workflow step or a resumed run
 * @param stillWanted is given the run's id inside the transaction that would pay, hold or pause it. If it returns false,
 *     that transaction is rolled back
 * @param documentText the redacted text of the request's document, for the model. It is never stored
 * @param holdReason why its payment must wait for approval, whatever the rules say now
 * @param knownUpTo the id of a run or a payment, if a similar payment since then is to refuse it
 */
public record Submission(
        AgentRequest request,
        Run.Source origin,
        @Nullable ModelBudget budget,
        Predicate<String> stillWanted,
        String documentText,
        @Nullable String holdReason,
        @Nullable String knownUpTo) {

    public Submission(AgentRequest request, Run.Source origin, @Nullable ModelBudget budget) {
        this(request, origin, budget, runId -> true, "", null, null);
    }

    public Submission of(AgentRequest resolved) {
        return new Submission(resolved, origin, budget, stillWanted, documentText, holdReason, knownUpTo);
    }

    public Submission onlyIf(Predicate<String> wanted) {
        return new Submission(request, origin, budget, wanted, documentText, holdReason, knownUpTo);
    }

    public Submission withDocumentText(String text) {
        return new Submission(request, origin, budget, stillWanted, text, holdReason, knownUpTo);
    }

    public Submission heldBecause(@Nullable String reason) {
        return new Submission(request, origin, budget, stillWanted, documentText, reason, knownUpTo);
    }

    public Submission unlessRepeatedSince(@Nullable String id) {
        return new Submission(request, origin, budget, stillWanted, documentText, holdReason, id);
    }

    public @Nullable IdempotencyKey key() {
        return origin.key();
    }
}
