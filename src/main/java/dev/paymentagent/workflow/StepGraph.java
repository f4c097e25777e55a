package dev.paymentagent.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.rules.BrakeTrip;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The steps of a workflow, and the dependencies between them. */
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

    /** In the order in which they were sent. */
    List<Step> all() {
        return List.copyOf(steps.values());
    }

    Step step(String id) {
        return requireNonNull(steps.get(id));
    }

    /** Throws if there is a cycle or an unknown dependency. */
    void requireValid() {
        inOrder();
    }

    /** Puts each step after those that it depends on. */
    List<Step> inOrder() {
        Map<String, Step> ordered = new LinkedHashMap<>();
        steps.values().forEach(step -> visit(step, new ArrayList<>(), ordered));
        return List.copyOf(ordered.values());
    }

    /** A step that a dead worker had started goes before the waiting ones. */
    Optional<Step> nextReady() {
        return steps.values().stream()
                .filter(step -> step.uncommitted()
                        && step.after().stream().map(this::step).allMatch(Step::succeeded))
                .min(Comparator.comparing(step -> step.status() == Step.Status.WAITING));
    }

    /** The waiting steps that depend on this one, directly or not. */
    List<Step> waitingOn(Step failed) {
        Set<String> blocked = new HashSet<>(Set.of(failed.id()));
        List<Step> dependants = new ArrayList<>();
        for (Step step : inOrder()) {
            if (step.status() == Step.Status.WAITING && step.after().stream().anyMatch(blocked::contains)) {
                blocked.add(step.id());
                dependants.add(step);
            }
        }
        return dependants;
    }

    /** One trip of the {@code workflow:dag} brake for each failed step that caused others to be skipped. */
    List<BrakeTrip> trips() {
        Map<String, List<Step>> skippedBy = inOrder().stream()
                .filter(step -> step.skippedBecause() != null)
                .collect(groupingBy(Step::skippedBecause));
        return steps.values().stream()
                .filter(step -> skippedBy.containsKey(step.id()))
                .map(failed -> trip(failed, requireNonNull(skippedBy.get(failed.id()))))
                .toList();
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
