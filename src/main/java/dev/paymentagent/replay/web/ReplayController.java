package dev.paymentagent.replay.web;

import dev.paymentagent.agent.springai.ChatModelClient;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.policy.PolicyFactory;
import dev.paymentagent.replay.Level;
import dev.paymentagent.replay.LiveModel;
import dev.paymentagent.replay.Recording;
import dev.paymentagent.replay.Replay;
import dev.paymentagent.replay.ReplayResult;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.util.List;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ReplayController {
    private static final int MAX_RUNS = 100;

    /** Each may take as long as a run does, and costs as much. */
    private static final int MAX_RUNS_WITH_LIVE_MODEL = 20;

    private record Batch(Level level, boolean matches, long matched, long differed, List<ReplayResult> results) {}

    private final RunQueryService runs;
    private final RecordingService recordings;
    private final LiveModel model;
    private final Clock clock;

    ReplayController(
            RunQueryService runs,
            RecordingService recordings,
            ChatModelClient chat,
            PolicyFactory policies,
            Clock clock) {
        this.runs = runs;
        this.recordings = recordings;
        this.model = new LiveModel(policies.defaultPolicy().models(), chat::ask, policies::priced);
        this.clock = clock;
    }

    @GetMapping("/runs/{id}/packet")
    ResponseEntity<byte[]> packet(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return Responses.ok(recordings.packet(runs.get(caller, id)));
    }

    @PostMapping("/runs/{id}/replay")
    ResponseEntity<byte[]> replay(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Replay replay = replayIn(JsonFields.of(Bodies.optionalJson(request), "level", "changes"));
        return Responses.ok(replay.run(recordings.of(runs.get(caller, id).id())));
    }

    @PostMapping("/replays")
    ResponseEntity<byte[]> replayAll(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        JsonFields fields = JsonFields.of(Bodies.json(request), "run_ids", "level", "changes");
        Replay replay = replayIn(fields);
        List<String> ids = fields.texts("run_ids", replay.asksLiveModel() ? MAX_RUNS_WITH_LIVE_MODEL : MAX_RUNS);
        if (ids.isEmpty()) {
            throw new InvalidInputException("run_ids must name at least one run");
        }
        // All are found first, so that a wrong id costs no model call.
        List<Recording> found = ids.stream()
                .distinct()
                .map(id -> recordings.of(find(caller, id, ids.indexOf(id)).id()))
                .toList();
        List<ReplayResult> results = found.stream().map(replay::run).toList();
        long matched = results.stream().filter(ReplayResult::matches).count();
        return Responses.ok(
                new Batch(replay.level(), matched == results.size(), matched, results.size() - matched, results));
    }

    private Run find(Caller caller, String id, int position) {
        try {
            return runs.get(caller, id);
        } catch (RefusedException unknown) {
            throw RefusedException.notFound("run as run_ids[" + position + "]");
        }
    }

    private Replay replayIn(JsonFields fields) {
        String word = fields.text("level");
        Level usual = fields.node("changes").isEmpty() ? Level.DETERMINISTIC : Level.COUNTERFACTUAL;
        Level level = word == null ? usual : EnumNames.parse(Level.class, "level", word);
        return Replay.at(level, fields.node("changes"), model, clock);
    }
}
