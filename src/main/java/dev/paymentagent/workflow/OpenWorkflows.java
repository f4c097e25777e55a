package dev.paymentagent.workflow;

import dev.paymentagent.database.Transactions;
import java.time.Clock;
import java.util.List;
import org.springframework.stereotype.Service;

/** Acts on all of one caller's workflows that have not ended. Each is changed in a transaction of its own. */
@Service
public class OpenWorkflows {

    private final Transactions transactions;
    private final WorkflowRepository workflows;
    private final WorkflowService service;
    private final Clock clock;

    OpenWorkflows(Transactions transactions, WorkflowRepository workflows, WorkflowService service, Clock clock) {
        this.transactions = transactions;
        this.workflows = workflows;
        this.service = service;
        this.clock = clock;
    }

    /** Makes each step that has no payment yet need approval, and returns how many there are. */
    public int requireApproval(String caller) {
        return workflows.open(caller).stream()
                .mapToInt(id -> transactions.write(() -> {
                    workflows.requireApproval(id);
                    return (int) workflows.get(id).steps().all().stream()
                            .filter(Step::uncommitted)
                            .count();
                }))
                .sum();
    }

    /** The steps of a suspended caller do not start. This lets them, without waiting for their next turn. */
    public void wakeAll(String caller) {
        workflows
                .open(caller)
                .forEach(id -> transactions.run(() -> {
                    Workflow workflow = workflows.lock(id);
                    if (workflow.needsApproval() && workflow.claim() == null && workflow.mayStartSteps()) {
                        workflows.release(id, clock.instant(), workflow.pausedSince());
                    }
                }));
    }

    /** Returns how many there were. */
    public int cancelAll(String by, String caller) {
        List<String> open = workflows.open(caller);
        open.forEach(id -> service.cancel(by, id));
        return open.size();
    }
}
