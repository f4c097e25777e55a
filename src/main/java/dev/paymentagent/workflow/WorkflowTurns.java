package dev.paymentagent.workflow;

import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Chooses the workflow whose step runs next. Callers take turns, and one with fewer steps running here goes first. */
@Component
class WorkflowTurns {
    /** The caller of each workflow whose step this replica is running. */
    private final Map<String, String> running = new ConcurrentHashMap<>();

    private volatile String lastCaller = "";
    private final WorkflowRepository workflows;
    private final Clock clock;

    WorkflowTurns(WorkflowRepository workflows, Clock clock) {
        this.workflows = workflows;
        this.clock = clock;
    }

    /** Runs one step of the next workflow. Returns false if there is none, or if it is among those that have had their turn. */
    boolean runNext(Set<String> hadTurn, Consumer<String> step) {
        Instant now = clock.instant();
        String caller = callersWithWork(now).stream()
                .min(Comparator.comparingInt(name -> Collections.frequency(running.values(), name)))
                .orElse(null);
        if (caller == null) {
            return false;
        }
        lastCaller = caller;
        for (String id : workflows.due(caller, now, hadTurn.size() + running.size() + 1)) {
            if (!hadTurn.contains(id) && running.putIfAbsent(id, caller) == null) {
                try {
                    hadTurn.add(id);
                    step.accept(id);
                    return true;
                } finally {
                    running.remove(id);
                }
            }
        }
        return false;
    }

    /** In the order of their turns, as far as the first that has no step running. */
    private Set<String> callersWithWork(Instant now) {
        Set<String> callers = new LinkedHashSet<>();
        Optional<String> next = after(lastCaller, now);
        while (next.isPresent() && callers.add(next.get()) && running.containsValue(next.get())) {
            next = after(next.get(), now);
        }
        return callers;
    }

    private Optional<String> after(String caller, Instant now) {
        return workflows.nextCallerWithWork(now, caller).or(() -> workflows.nextCallerWithWork(now, ""));
    }
}
