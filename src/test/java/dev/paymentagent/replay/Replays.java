package dev.paymentagent.replay;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;

public final class Replays {

    private Replays() {}

    /** Runs today's code on the recorded answers. It needs nothing but the recording. */
    public static ReplayResult deterministic(Recording recording) {
        Clock stopped = Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
        return new Replay(ReplayLevel.DETERMINISTIC, Changes.NONE, null, stopped).run(recording);
    }
}
