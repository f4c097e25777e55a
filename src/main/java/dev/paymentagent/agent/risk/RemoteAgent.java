package dev.paymentagent.agent.risk;

import static dev.paymentagent.agent.risk.NoVerdictException.ourMistake;
import static dev.paymentagent.agent.risk.NoVerdictException.theirFault;

import dev.paymentagent.agent.api.AgentCall;
import dev.paymentagent.agent.api.AgentReply;
import dev.paymentagent.agent.api.AgentReply.Verdict;
import dev.paymentagent.support.http.Deadline;
import java.net.URI;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One question to one agent: find it by its card, send the payment, and follow the task to its end. */
final class RemoteAgent {

    private static final Set<String> RUNNING = Set.of("TASK_STATE_SUBMITTED", "TASK_STATE_WORKING");
    private static final long FIRST_POLL_MILLIS = 10;
    private static final long SLOWEST_POLL_MILLIS = 250;

    private final RemoteAgentSettings settings;
    private final Clock clock;
    private final AgentHttp http;
    private volatile @Nullable AgentCard cached;

    RemoteAgent(RemoteAgentSettings settings, Clock clock) {
        this.settings = settings;
        this.clock = clock;
        this.http = new AgentHttp(settings.authorization());
    }

    AgentReply ask(AgentCall call) {
        Deadline deadline = Deadline.after(Collections.min(List.of(call.timeout(), settings.timeout())));
        Rpc rpc = new Rpc(http, card(deadline));
        JsonNode result;
        try {
            result = rpc.sendMessage(call, deadline);
        } catch (NoVerdictException stopped) {
            // The agent may have moved to another path.
            cached = null;
            throw stopped;
        }
        if (!result.hasNonNull("task") && result.path("message").isObject()) {
            return Verdicts.in(List.of(result.path("message")))
                    .orElse(AgentReply.without(Verdict.NO_VERDICT, "no_verdict"));
        }
        return outcome(awaitEnd(rpc, result.path("task"), deadline));
    }

    /** Reads the card, then asks for a task that cannot exist. That tries the address and the token, and starts no work. */
    void probe() {
        Deadline deadline = Deadline.after(settings.timeout());
        new Rpc(http, card(deadline)).getTask(UUID.randomUUID().toString(), deadline);
    }

    private AgentCard card(Deadline deadline) {
        AgentCard card = cached;
        if (card == null || !clock.instant().isBefore(card.expires())) {
            // With no lock, callers may race to fetch it, but none waits on another's deadline.
            URI address = AgentCard.addressFor(settings.url());
            card = AgentCard.read(http.read(http.request(address).build(), deadline), address, clock.instant());
            cached = card;
        }
        return card;
    }

    private static JsonNode awaitEnd(Rpc rpc, JsonNode started, Deadline deadline) {
        String taskId = started.path("id").asString("");
        if (taskId.isEmpty()) {
            throw theirFault("malformed");
        }
        JsonNode task = started;
        long pollMillis = FIRST_POLL_MILLIS;
        try {
            while (RUNNING.contains(state(task))) {
                // Polls come closer together near the deadline, so that a verdict given in time is seen.
                long wait = Math.min(pollMillis, deadline.left().toMillis() / 2);
                if (!deadline.pause(Math.max(wait, FIRST_POLL_MILLIS))) {
                    throw theirFault("timeout");
                }
                task = rpc.getTask(taskId, deadline);
                pollMillis = Math.min(pollMillis * 2, SLOWEST_POLL_MILLIS);
            }
            return task;
        } catch (NoVerdictException abandoned) {
            rpc.cancelTask(taskId);
            throw abandoned;
        }
    }

    private AgentReply outcome(JsonNode task) {
        return switch (state(task)) {
            case "TASK_STATE_COMPLETED" ->
                Verdicts.in(task.path("artifacts")).orElseThrow(() -> theirFault("no_verdict"));
            case "TASK_STATE_REJECTED" -> AgentReply.without(Verdict.NO_VERDICT, "rejected");
            case "TASK_STATE_INPUT_REQUIRED" -> AgentReply.without(Verdict.NO_VERDICT, "input_required");
            case "TASK_STATE_AUTH_REQUIRED" -> throw ourMistake("auth_required");
            case "TASK_STATE_FAILED" -> {
                if (settings.failedTaskCounts()) {
                    throw theirFault("task_failed");
                }
                yield AgentReply.without(Verdict.NO_VERDICT, "task_failed");
            }
            // We stop listening when we cancel, so this was not our doing.
            case "TASK_STATE_CANCELED" -> throw theirFault("task_canceled");
            default -> throw theirFault("unknown_state");
        };
    }

    private static String state(JsonNode task) {
        return task.path("status").path("state").asString("");
    }
}
