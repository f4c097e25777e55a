package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.ledger.AuthorityCheck;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.processing.PaymentService;
import dev.paymentagent.processing.RequestParser;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.RunSettings;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.database.Transactions;
import dev.paymentagent.support.metrics.Spans;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The worker. Each pass starts at most one step of each workflow, one after another, so no backlog leaves at once. */
@Component
public class WorkflowRunner {

    private static final int BATCH = 20;

    /** A pass starts nothing new after this, so that a shutdown waits for one step at most. */
    private static final Duration PASS = Duration.ofSeconds(1);

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final StepOutcomeTracker outcomes;
    private final StepClaimService claims;
    private final PaymentService paymentService;
    private final AuthorityCheck authority;
    private final PolicyRegistry policies;
    private final RunSettings settings;
    private final Spans spans;
    private final Clock clock;

    WorkflowRunner(
            Transactions transactions,
            WorkflowRepository workflows,
            StepOutcomeTracker outcomes,
            StepClaimService claims,
            PaymentService paymentService,
            AuthorityCheck authority,
            PolicyRegistry policies,
            RunSettings settings,
            Spans spans,
            Clock clock) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.outcomes = outcomes;
        this.claims = claims;
        this.paymentService = paymentService;
        this.authority = authority;
        this.policies = policies;
        this.settings = settings;
        this.spans = spans;
        this.clock = clock;
    }

    public void runOnce() {
        Instant now = clock.instant();
        workflows.withNews(BATCH).forEach(id -> transactions.run(() -> outcomes.collect(id)));
        workflows
                .withTextEndedBefore(now.minus(settings.retention()), BATCH)
                .forEach(id -> transactions.run(() -> workflows.forgetText(id)));
        for (String id : workflows.due(clock.instant(), BATCH)) {
            claims.take(id)
                    .ifPresent(claim -> claims.finish(claim, spans.around("workflow step", () -> submit(claim))));
            if (clock.instant().isAfter(now.plus(PASS))) {
                return;
            }
        }
    }

    PaymentResult submit(StepClaimService.Claim claim) {
        Workflow workflow = claim.workflow();
        RequestParser.Parsed parsed = requireNonNull(claim.step().parsed());
        // A workflow can outlive the settings it was accepted under.
        if (authority
                .objectionTo(parsed.request().caller(), parsed.request().payer())
                .isPresent()) {
            return PaymentResult.problem(
                    ErrorCode.FORBIDDEN, "The caller may no longer charge this payer. No money moved.", Charged.NO);
        }
        return paymentService.submit(parsed.submission(
                        Entrance.WORKFLOW, workflow.paymentKeyHash(claim.step()), workflow.id(), stepBudget(workflow))
                .onlyIf(runId -> claims.commit(claim, runId)));
    }

    /** Null, for a run's usual budget, while the workflow can afford that. A step never gets more than a lone run. */
    private @Nullable Budget stepBudget(Workflow workflow) {
        Budget spent = workflows.spent(workflow.id());
        BigDecimal cost = workflow.budget().costUsd().subtract(spent.costUsd()).max(BigDecimal.ZERO);
        long tokens = Math.max(0, workflow.budget().tokens() - spent.tokens());
        Collection<Thresholds> usual =
                policies.of(workflow.caller()).thresholds().values();
        if (usual.stream()
                .allMatch(run -> run.maxTokens() <= tokens && run.maxCostUsd().compareTo(cost) <= 0)) {
            return null;
        }
        return new Budget(
                usual.stream().map(Thresholds::maxCostUsd).reduce(cost, BigDecimal::min),
                usual.stream().mapToLong(Thresholds::maxTokens).reduce(tokens, Math::min));
    }
}
