package dev.paymentagent.workflow;

import dev.paymentagent.processing.RequestParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One payment of a workflow.
 *
 * @param parsed already redacted; null once the workflow's text is past retention
 * @param message why it ended, where no payment says so
 */
record Step(
        String id,
        List<String> after,
        RequestParser.@Nullable Parsed parsed,
        Status status,
        @Nullable String runId,
        @Nullable String message,
        @Nullable String skippedBecause) {

    enum Status {
        WAITING,
        RUNNING,
        SUCCEEDED,
        FAILED,
        SKIPPED
    }

    static Step waiting(String id, List<String> after, RequestParser.Parsed parsed) {
        return new Step(id, after, parsed, Status.WAITING, null, null, null);
    }

    Step as(Status next, @Nullable String run, @Nullable String why) {
        return new Step(id, after, parsed, next, run, why, null);
    }

    Step skipped(@Nullable String cause, String why) {
        return new Step(id, after, parsed, Status.SKIPPED, null, why, cause);
    }

    /** Whether it has yet to commit a payment or a pause. If so, it has certainly moved no money. */
    boolean uncommitted() {
        return !ended() && runId == null;
    }

    boolean ended() {
        return status != Status.WAITING && status != Status.RUNNING;
    }
}
