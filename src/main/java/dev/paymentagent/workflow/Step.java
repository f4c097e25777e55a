package dev.paymentagent.workflow;

import dev.paymentagent.processing.CheckedRequest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One payment of a workflow.
 *
 * @param checkedRequest with its text redacted. It is null once the workflow is older than the retention
 * @param message why the step ended, if it has no payment to explain that
 * @param skippedBecause the id of the step whose failure skipped this one
 * @param firstFailedAt when an outage first kept it from paying
 */
record Step(
        String id,
        List<String> after,
        @Nullable CheckedRequest checkedRequest,
        Status status,
        @Nullable String runId,
        @Nullable String message,
        @Nullable String skippedBecause,
        @Nullable Instant firstFailedAt) {

    enum Status {
        WAITING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        SKIPPED
    }

    static Step waiting(String id, List<String> after, CheckedRequest checkedRequest) {
        return new Step(id, after, checkedRequest, Status.WAITING, null, null, null, null);
    }

    Step with(Status next, @Nullable String run) {
        return new Step(id, after, checkedRequest, next, run, null, null, firstFailedAt);
    }

    Step waitingSince(@Nullable Instant outage) {
        return new Step(id, after, checkedRequest, Status.WAITING, null, null, null, outage);
    }

    Step failed(@Nullable String run, @Nullable String why) {
        return new Step(id, after, checkedRequest, Status.FAILED, run, why, null, firstFailedAt);
    }

    Step skipped(@Nullable String failedStep, String why) {
        return new Step(id, after, checkedRequest, Status.SKIPPED, null, why, failedStep, firstFailedAt);
    }

    /** True until a run is committed for the step, or the step ends. An uncommitted step has moved no money. */
    boolean uncommitted() {
        return !ended() && runId == null;
    }

    boolean succeeded() {
        return status == Status.SUCCEEDED;
    }

    boolean ended() {
        return status != Status.WAITING && status != Status.RUNNING;
    }
}
