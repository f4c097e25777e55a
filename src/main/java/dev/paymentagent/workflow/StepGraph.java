package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.payment.InvalidInputException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The dependencies between steps. */
final class StepGraph {

    private static final String BRAKE = "workflow:dag";

    private final Map<String, Step> steps = new LinkedHashMap<>();

    StepGraph(List<Step> given) {
        for (Step step : given) {
            if (steps.put(step.id(), step) != null) {
                throw new InvalidInputException("two steps have the id '" + step.id() + "'");
            }
        }
    }

    /** Each step after all that it depends on. Refuses cycles and unknown dependencies, by name. */
    List<Step> inOrder() {
        Map<String, Step> ordered = new LinkedHashMap<>();
        steps.values().forEach(step -> visit(step, new ArrayList<>(), ordered));
        return List.copyOf(ordered.values());
    }

    Optional<Step> nextReady() {
        return steps.values().stream()
                .filter(step -> step.uncommitted()
                        && step.after().stream().allMatch(id -> step(id).status() == Step.Status.SUCCEEDED))
                // One that a dead worker had started goes first.
                .min(Comparator.comparing(step -> step.status() == Step.Status.WAITING));
    }

    /** The waiting steps that depend on this one, directly or not. */
    List<Step> waitingOn(Step failed) {
        Set<String> halted = new HashSet<>(Set.of(failed.id()));
        List<Step> downstream = new ArrayList<>();
        for (Step step : inOrder()) {
            if (step.status() == Step.Status.WAITING && step.after().stream().anyMatch(halted::contains)) {
                halted.add(step.id());
                downstream.add(step);
            }
        }
        return downstream;
    }

    Step step(String id) {
        return requireNonNull(steps.get(id));
    }

    static BrakeTrip trip(Step failed, List<Step> skipped) {
        String names = skipped.stream().map(step -> "'" + step.id() + "'").collect(joining(", "));
        String reason = "Step '" + failed.id() + "' failed, so what depends on it was skipped: " + names + ".";
        return BrakeTrip.of(BRAKE, "upstream_failed", failed.id(), "succeeded", BrakeTrip.Action.STOP, reason);
    }

    private void visit(Step step, List<String> path, Map<String, Step> ordered) {
        if (ordered.containsKey(step.id())) {
            return;
        }
        int seenAt = path.indexOf(step.id());
        path.add(step.id());
        if (seenAt >= 0) {
            throw new InvalidInputException(
                    "the steps form a cycle: '" + String.join("' after '", path.subList(seenAt, path.size())) + "'");
        }
        for (String id : step.after()) {
            if (!steps.containsKey(id)) {
                throw new InvalidInputException("step '" + step.id() + "' comes after the unknown step '" + id + "'");
            }
            visit(step(id), path, ordered);
        }
        path.remove(path.size() - 1);
        ordered.put(step.id(), step);
    }
}
