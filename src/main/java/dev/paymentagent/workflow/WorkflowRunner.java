package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.cashier.Authority;
import dev.paymentagent.cashier.Intake;
import dev.paymentagent.cashier.Policies;
import dev.paymentagent.cashier.Reply;
import dev.paymentagent.cashier.Runs;
import dev.paymentagent.metrics.Spans;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Thresholds;
import dev.paymentagent.settings.PaymentSettings;
import dev.paymentagent.store.Transactions;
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
    private final WorkflowRows workflows;
    private final Outcomes outcomes;
    private final Claims claims;
    private final Runs runs;
    private final Authority authority;
    private final Policies policies;
    private final PaymentSettings settings;
    private final Spans spans;
    private final Clock clock;

    WorkflowRunner(
            Transactions transactions,
            WorkflowRows workflows,
            Outcomes outcomes,
            Claims claims,
            Runs runs,
            Authority authority,
            Policies policies,
            PaymentSettings settings,
            Spans spans,
            Clock clock) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.outcomes = outcomes;
        this.claims = claims;
        this.runs = runs;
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

    Reply submit(Claims.Claim claim) {
        Workflow workflow = claim.workflow();
        Intake.Parsed parsed = requireNonNull(claim.step().parsed());
        // A workflow can outlive the settings it was accepted under.
        if (authority
                .objectionTo(parsed.request().caller(), parsed.request().payer())
                .isPresent()) {
            return Reply.problem(
                    Code.FORBIDDEN, "The caller may no longer charge this payer. No money moved.", Charged.NO);
        }
        return runs.submit(parsed.submission(
                        "workflow", workflow.paymentKeyHash(claim.step()), workflow.id(), stepBudget(workflow))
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
