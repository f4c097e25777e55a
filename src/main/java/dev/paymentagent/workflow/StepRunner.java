package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Thresholds;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.processing.CheckedRequest;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.remote.Spans;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Submission;
import dev.paymentagent.workflow.StepClaimService.Claim;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Claims a workflow's next step, and submits it as an ordinary payment request. */
@Component
class StepRunner {

    private static final Duration COMMIT_MARGIN = Duration.ofSeconds(15);

    private final StepClaimService claims;
    private final PaymentService paymentService;
    private final WorkflowRepository workflows;
    private final AuthorityCheck authority;
    private final PolicyRegistry policies;
    private final LedgerSettings settings;
    private final Spans spans;

    StepRunner(
            StepClaimService claims,
            PaymentService paymentService,
            WorkflowRepository workflows,
            AuthorityCheck authority,
            PolicyRegistry policies,
            LedgerSettings settings,
            Spans spans) {
        this.claims = claims;
        this.paymentService = paymentService;
        this.workflows = workflows;
        this.authority = authority;
        this.policies = policies;
        this.settings = settings;
        this.spans = spans;
    }

    void run(Claim claim) {
        claims.finish(claim, spans.around("workflow step", () -> submit(claim)));
    }

    Optional<Claim> claim(String workflowId) {
        return claims.take(
                workflowId,
                policies.longestRun().plus(settings.providerTimeout()).plus(COMMIT_MARGIN));
    }

    PaymentResult submit(Claim claim) {
        Workflow workflow = claim.workflow();
        CheckedRequest checked = requireNonNull(claim.step().checkedRequest());
        // The caller's settings may have changed since the workflow was accepted.
        Optional<BrakeTrip> objection =
                authority.objectionTo(workflow.caller(), checked.request().payer());
        if (objection.isPresent()) {
            return PaymentResult.RequestProblem.of(
                    ErrorCode.FORBIDDEN, objection.get().reason() + " No money moved.", Charged.NO);
        }
        Submission submission = checked.submission(
                Entrance.WORKFLOW, workflow.paymentKeyHash(claim.step()), workflow.id(), reducedBudget(workflow));
        return paymentService.submit(submission
                .onlyIf(runId -> claims.attachRun(claim, runId))
                .heldBecause(
                        workflow.needsApproval() ? "Its caller was suspended while its workflow was open." : null));
    }

    /** Returns null if the workflow can still afford a run's usual budget. A step never gets more than that. */
    private @Nullable ModelBudget reducedBudget(Workflow workflow) {
        ModelBudget left = workflow.budget().minus(workflows.spent(workflow.id()));
        BigDecimal cost = left.costUsd().max(BigDecimal.ZERO);
        long tokens = Math.max(0, left.tokens());
        Collection<Thresholds> usual =
                policies.of(workflow.caller()).thresholds().values();
        if (usual.stream()
                .allMatch(run -> run.maxTokens() <= tokens && run.maxCostUsd().compareTo(cost) <= 0)) {
            return null;
        }
        return new ModelBudget(
                usual.stream().map(Thresholds::maxCostUsd).reduce(cost, BigDecimal::min),
                usual.stream().mapToLong(Thresholds::maxTokens).reduce(tokens, Math::min));
    }
}
