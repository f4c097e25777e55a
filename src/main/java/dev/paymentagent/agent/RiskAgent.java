package dev.paymentagent.agent;

import static dev.paymentagent.agent.NoVerdictException.agentFailed;
import static dev.paymentagent.agent.NoVerdictException.requestRejected;

import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.decision.AgentReply.Verdict;
import dev.paymentagent.remote.Deadline;
import java.net.URI;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One remote agent. Asking it means reading its card, sending the payment, and polling the task until it ends. */
final class RiskAgent {

    private static final Set<String> RUNNING = Set.of("TASK_STATE_SUBMITTED", "TASK_STATE_WORKING");
    private static final long FIRST_POLL_MILLIS = 10;
    private static final long SLOWEST_POLL_MILLIS = 250;

    private final RiskAgentSettings.Agent settings;
    private final URI cardAddress;
    private final AgentHttp http;
    private final Clock clock;
    private volatile @Nullable AgentCard cached;

    RiskAgent(RiskAgentSettings.Agent settings, URI cardAddress, AgentHttp http, Clock clock) {
        this.settings = settings;
        this.cardAddress = cardAddress;
        this.http = http;
        this.clock = clock;
    }

    AgentReply ask(AgentCall call) {
        Deadline deadline = Deadline.after(Collections.min(List.of(call.timeout(), settings.timeout())));
        A2aClient a2a = new A2aClient(http, card(deadline));
        JsonNode result;
        try {
            result = a2a.sendMessage(call, deadline);
        } catch (NoVerdictException stopped) {
            // The agent may have moved to another path.
            cached = null;
            throw stopped;
        }
        if (!result.hasNonNull("task") && result.path("message").isObject()) {
            return VerdictReader.in(List.of(result.path("message")))
                    .orElse(AgentReply.without(Verdict.NO_VERDICT, "no_verdict"));
        }
        return outcome(awaitEnd(a2a, result.path("task"), deadline));
    }

    /** Reads the card, then asks for a task that cannot exist. This tests the address and the token, and starts no work. */
    void probe() {
        Deadline deadline = Deadline.after(settings.timeout());
        new A2aClient(http, card(deadline)).getTask(UUID.randomUUID().toString(), deadline);
    }

    private AgentCard card(Deadline deadline) {
        AgentCard card = cached;
        if (card == null || !clock.instant().isBefore(card.expires())) {
            // There is no lock. Several callers may fetch the card at once, but none has to wait for another.
            card = AgentCard.read(http.read(http.request(cardAddress).build(), deadline), cardAddress, clock.instant());
            cached = card;
        }
        return card;
    }

    private static JsonNode awaitEnd(A2aClient a2a, JsonNode started, Deadline deadline) {
        String taskId = started.path("id").asString("");
        if (taskId.isEmpty()) {
            throw agentFailed("malformed");
        }
        JsonNode task = started;
        long pollMillis = FIRST_POLL_MILLIS;
        try {
            while (RUNNING.contains(state(task))) {
                // Polls come closer together near the deadline, so that a verdict given in time is seen.
                long wait = Math.min(pollMillis, deadline.left().toMillis() / 2);
                if (!deadline.pause(Math.max(wait, FIRST_POLL_MILLIS))) {
                    throw agentFailed("timeout");
                }
                task = a2a.getTask(taskId, deadline);
                pollMillis = Math.min(pollMillis * 2, SLOWEST_POLL_MILLIS);
            }
            return task;
        } catch (NoVerdictException abandoned) {
            a2a.cancelTask(taskId);
            throw abandoned;
        }
    }

    private AgentReply outcome(JsonNode task) {
        return switch (state(task)) {
            case "TASK_STATE_COMPLETED" ->
                VerdictReader.in(task.path("artifacts")).orElseThrow(() -> agentFailed("no_verdict"));
            case "TASK_STATE_REJECTED" -> AgentReply.without(Verdict.NO_VERDICT, "rejected");
            case "TASK_STATE_INPUT_REQUIRED" -> AgentReply.without(Verdict.NO_VERDICT, "input_required");
            case "TASK_STATE_AUTH_REQUIRED" -> throw requestRejected("auth_required");
            case "TASK_STATE_FAILED" -> {
                if (settings.failedTaskCounts()) {
                    throw agentFailed("task_failed");
                }
                yield AgentReply.without(Verdict.NO_VERDICT, "task_failed");
            }
            // We stop polling when we cancel a task, so the agent cancelled this one itself.
            case "TASK_STATE_CANCELED" -> throw agentFailed("task_canceled");
            default -> throw agentFailed("unknown_state");
        };
    }

    private static String state(JsonNode task) {
        return task.path("status").path("state").asString("");
    }
}
