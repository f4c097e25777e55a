package dev.paymentagent.replay;

import java.util.List;

/** @param matches whether every run matched */
record ReplaysResponse(ReplayLevel level, boolean matches, long matched, long differed, List<ReplayResult> results) {

    static ReplaysResponse of(ReplayLevel level, List<ReplayResult> results) {
        long matched = results.stream().filter(ReplayResult::matches).count();
        return new ReplaysResponse(level, matched == results.size(), matched, results.size() - matched, results);
    }
}
