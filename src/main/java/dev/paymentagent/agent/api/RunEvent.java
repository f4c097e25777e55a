package dev.paymentagent.agent.api;

import java.time.Instant;

/**
 * One entry of a run's record. {@code version} is that of the shape of {@code data} under this {@code type}.
 *
 * @param elapsedMs the run's own time, as the decider saw it
 */
public record RunEvent(int version, String type, Instant at, long elapsedMs, Object data) {

    public static final int VERSION = 1;

    public static RunEvent outsideRun(String type, Instant at, Object data) {
        return new RunEvent(VERSION, type, at, 0, data);
    }
}
