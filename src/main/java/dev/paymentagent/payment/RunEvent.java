package dev.paymentagent.payment;

import java.time.Instant;

/**
 * One entry in the record of a run.
 *
 * @param version the version of the format of {@code data}
 * @param elapsedMs how long the run had taken, as the decision engine saw it
 */
public record RunEvent(int version, String type, Instant at, long elapsedMs, Object data) {

    public static final int VERSION = 1;

    public static RunEvent outsideRun(String type, Instant at, Object data) {
        return new RunEvent(VERSION, type, at, 0, data);
    }
}
