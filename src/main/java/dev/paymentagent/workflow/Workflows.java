package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.cashier.Intake;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.settings.Caller;
import dev.paymentagent.store.Ids;
import dev.paymentagent.store.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** Starts, finds and cancels workflows on a caller's behalf. */
@Service
public class Workflows {

    public static final String ID_PREFIX = "wf";

    /** @param repeated whether its key was known, so that nothing new was started */
    public record Started(Workflow workflow, boolean repeated) {}

    private final Transactions transactions;
    private final Intake intake;
    private final Plans plans;
    private final WorkflowRows workflows;
    private final StepRows steps;
    private final History history;
    private final Outcomes outcomes;
    private final Endings endings;
    private final Ids ids;
    private final Clock clock;

    Workflows(
            Transactions transactions,
            Intake intake,
            Plans plans,
            WorkflowRows workflows,
            StepRows steps,
            History history,
            Outcomes outcomes,
            Endings endings,
            Ids ids,
            Clock clock) {
        this.transactions = transactions;
        this.intake = intake;
        this.plans = plans;
        this.workflows = workflows;
        this.steps = steps;
        this.history = history;
        this.outcomes = outcomes;
        this.endings = endings;
        this.ids = ids;
        this.clock = clock;
    }

    public Started start(Caller caller, @Nullable String key, JsonNode body) {
        String keyHash = intake.keyHash(caller, key);
        Plans.Plan plan = plans.read(caller, body);
        String id = ids.next(ID_PREFIX);
        Workflow workflow = transactions.write(() -> {
            if (!workflows.insert(id, caller.name(), keyHash, plan, clock.instant())) {
                return workflows.withKey(requireNonNull(keyHash));
            }
            steps.insert(id, plan.steps());
            history.add(id, "accepted", Map.of("steps", plan.steps().size()));
            return workflows.get(id);
        });
        if (!workflow.fingerprint().equals(plan.fingerprint())) {
            throw new RefusedException(
                    Code.IDEMPOTENCY_KEY_REUSED,
                    "This Idempotency-Key was used for a different request, workflow " + workflow.id() + ".");
        }
        return new Started(workflow, !workflow.id().equals(id));
    }

    /** Another client's workflow is a 404, like one that does not exist. */
    public Workflow read(Caller caller, String id) {
        return Optional.of(id)
                .filter(given -> Ids.isId(ID_PREFIX, given))
                .flatMap(workflows::find)
                .filter(workflow -> caller.mayRead(workflow.caller()))
                .orElseThrow(() -> RefusedException.notFound("workflow"));
    }

    public List<Workflow> list(Caller caller, @Nullable String before, int limit) {
        return workflows.list(caller.confinedTo(), before, limit);
    }

    /** One commit ends the claim, skips what has not begun and withdraws what waits for a person. */
    public Workflow cancel(Caller caller, String id) {
        own(caller, id);
        return transactions.write(() -> {
            Workflow workflow = outcomes.collect(id);
            if (!workflow.mayStartSteps()) {
                return workflow;
            }
            workflows.cancel(id);
            history.add(id, "cancelled", Map.of("by", caller.name()));
            endings.skipUncommitted(workflow, "The workflow was cancelled before this step paid. No money moved.");
            return outcomes.collect(id);
        });
    }

    public Workflow own(Caller caller, String id) {
        Workflow workflow = read(caller, id);
        if (!workflow.caller().equals(caller.name())) {
            throw new RefusedException(Code.FORBIDDEN, "Only the caller that started a workflow can change it.");
        }
        return workflow;
    }
}
