package dev.paymentagent.replay;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.ChatModelClient;
import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunQueryService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

@RestController
@Tag(name = "runs")
class ReplayController {

    private static final int MAX_RUNS = 100;

    /** With the live model, each replay takes as long and costs as much as a run. */
    private static final int MAX_RUNS_WITH_LIVE_MODEL = 20;

    private final RunQueryService runs;
    private final RecordingService recordings;
    private final ChatModelClient chatModel;
    private final PolicyFactory policies;
    private final Clock clock;

    ReplayController(
            RunQueryService runs,
            RecordingService recordings,
            ChatModelClient chatModel,
            PolicyFactory policies,
            Clock clock) {
        this.runs = runs;
        this.recordings = recordings;
        this.chatModel = chatModel;
        this.policies = policies;
        this.clock = clock;
    }

    @GetMapping("/runs/{id}/packet")
    @Operation(summary = "The replay packet, which replays on any machine (operator)")
    Packet getPacket(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return recordings.packet(runs.get(caller, id));
    }

    @PostMapping("/runs/{id}/replay")
    @Operation(summary = "Replay a run, with no way to pay (operator)")
    ReplayResult replayRun(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) ReplayRequest request) {
        return replay(request.level(), request.changes())
                .run(recordings.of(runs.get(caller, id).id()));
    }

    @PostMapping("/replays")
    @Operation(summary = "Replay a set of runs (operator)")
    ReplaysResponse replayRuns(@AuthenticationPrincipal Caller caller, @Valid @RequestBody ReplaysRequest request) {
        Replay replay = replay(request.level(), request.changes());
        List<String> ids = request.runIds();
        int limit = replay.asksLiveModel() ? MAX_RUNS_WITH_LIVE_MODEL : MAX_RUNS;
        if (ids.size() > limit) {
            throw new InvalidInputException("run_ids must be an array of at most " + limit + " strings");
        }
        // Every run is found first, so that a wrong id costs no model call.
        List<Recording> found = ids.stream()
                .distinct()
                .map(id -> recordings.of(find(caller, id, ids.indexOf(id)).id()))
                .toList();
        return ReplaysResponse.of(
                replay.level(), found.stream().map(replay::run).toList());
    }

    private Run find(Caller caller, String id, int position) {
        try {
            return runs.get(caller, id);
        } catch (RefusedException unknown) {
            throw RefusedException.notFound("run as run_ids[" + position + "]");
        }
    }

    private Replay replay(@Nullable ReplayLevel level, @Nullable JsonNode sent) {
        JsonNode changes = requireNonNullElse(sent, MissingNode.getInstance());
        ReplayLevel usual = changes.isEmpty() ? ReplayLevel.DETERMINISTIC : ReplayLevel.COUNTERFACTUAL;
        LiveModel model = new LiveModel(policies.models(), chatModel::ask, policies::priced);
        return Replay.at(requireNonNullElse(level, usual), ChangesReader.read(changes), model, clock);
    }
}
