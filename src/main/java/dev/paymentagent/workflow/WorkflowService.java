package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.RequestParser;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.JsonNode;

/** Starts, finds and cancels workflows on a caller's behalf. */
@Service
public class WorkflowService {

    public static final String ID_PREFIX = "wf";

    /** @param repeated whether its key was known, so that nothing new was started */
    public record Started(Workflow workflow, boolean repeated) {}

    private final Transactions transactions;
    private final RequestParser parser;
    private final WorkflowParser workflowParser;
    private final WorkflowRepository workflows;
    private final StepRepository steps;
    private final WorkflowEventRepository history;
    private final StepOutcomeTracker outcomes;
    private final StepCompletion completion;
    private final Ids ids;
    private final Clock clock;

    WorkflowService(
            Transactions transactions,
            RequestParser parser,
            WorkflowParser workflowParser,
            WorkflowRepository workflows,
            StepRepository steps,
            WorkflowEventRepository history,
            StepOutcomeTracker outcomes,
            StepCompletion completion,
            Ids ids,
            Clock clock) {
        this.transactions = transactions;
        this.parser = parser;
        this.workflowParser = workflowParser;
        this.workflows = workflows;
        this.steps = steps;
        this.history = history;
        this.outcomes = outcomes;
        this.completion = completion;
        this.ids = ids;
        this.clock = clock;
    }

    public Started start(Caller caller, @Nullable String key, JsonNode body) {
        String keyHash = parser.keyHash(caller, key);
        WorkflowParser.Plan plan = workflowParser.read(caller, body);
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
                    ErrorCode.IDEMPOTENCY_KEY_REUSED,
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
            completion.skipUncommitted(workflow, "The workflow was cancelled before this step paid. No money moved.");
            return outcomes.collect(id);
        });
    }

    public Workflow own(Caller caller, String id) {
        Workflow workflow = read(caller, id);
        if (!workflow.caller().equals(caller.name())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that started a workflow can change it.");
        }
        return workflow;
    }
}
