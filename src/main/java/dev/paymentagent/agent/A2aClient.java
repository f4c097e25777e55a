package dev.paymentagent.agent;

import static dev.paymentagent.agent.NoVerdictException.agentFailed;
import static dev.paymentagent.agent.NoVerdictException.requestRejected;

import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.ForeignJson;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.Deadline;
import dev.paymentagent.remote.HttpResult;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The three JSON-RPC methods of A2A that we use. */
record A2aClient(AgentHttp http, AgentCard card) {

    /** The error codes that blame the request. Any other code counts against the agent. */
    private static final Set<Integer> REQUEST_ERRORS =
            Set.of(-32700, -32600, -32601, -32602, -32001, -32002, -32003, -32004, -32005, -32007, -32008, -32009);

    JsonNode sendMessage(AgentCall call, Deadline deadline) {
        String id = newId();
        return result(id, http.write(() -> request(id, "SendMessage", message(call, id, deadline)), deadline));
    }

    JsonNode getTask(String taskId, Deadline deadline) {
        String id = newId();
        ObjectNode params = params().put("id", taskId).put("historyLength", 0);
        JsonNode task = result(id, http.read(request(id, "GetTask", params), deadline));
        if (!task.path("id").asString("").equals(taskId)) {
            throw agentFailed("wrong_id");
        }
        return task;
    }

    void cancelTask(String taskId) {
        http.sendAndForget(request(newId(), "CancelTask", params().put("id", taskId)));
    }

    private ObjectNode message(AgentCall call, String id, Deadline deadline) {
        ObjectNode params = params();
        params.putObject("message")
                .put("messageId", id)
                .put("role", "ROLE_USER")
                .putArray("parts")
                .addObject()
                .putObject("data")
                .put("amount", call.money().amount().toPlainString())
                .put("currency", call.money().currency().getCurrencyCode())
                .put("payee", call.payee())
                .put("customer", call.customer())
                .put("kind", EnumNames.of(call.kind()))
                .put("caller", call.caller());
        // A blocking call that timed out would leave us no task id to cancel.
        params.putObject("configuration").put("returnImmediately", true).put("historyLength", 0);
        params.putObject("metadata").put("timeout_ms", deadline.left().toMillis());
        return params;
    }

    private ObjectNode params() {
        ObjectNode params = Json.MAPPER.createObjectNode();
        return card.tenant().isEmpty() ? params : params.put("tenant", card.tenant());
    }

    private HttpRequest request(String id, String method, ObjectNode params) {
        return http.request(card.endpoint())
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(
                        Json.write(Map.of("jsonrpc", "2.0", "id", id, "method", method, "params", params))))
                .build();
    }

    private static JsonNode result(String id, HttpResult.Reply reply) {
        JsonNode body = ForeignJson.read(reply.body());
        // A server that could not read the request has no id to repeat.
        if (body.hasNonNull("id") && !body.path("id").asString("").equals(id)) {
            throw agentFailed("wrong_id");
        }
        JsonNode code = body.path("error").path("code");
        if (code.isInt()) {
            throw REQUEST_ERRORS.contains(code.intValue())
                    ? requestRejected("rpc_" + Math.abs(code.intValue()))
                    : agentFailed("rpc_error");
        }
        if (reply.status() >= 400) {
            throw requestRejected("http_" + reply.status());
        }
        if (!body.hasNonNull("id")
                || body.hasNonNull("error")
                || !body.path("result").isObject()) {
            throw agentFailed("malformed");
        }
        return body.path("result");
    }

    private static String newId() {
        return UUID.randomUUID().toString();
    }
}
