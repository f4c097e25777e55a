package dev.paymentagent.agent;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.json.ForeignJson;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.remote.LoopbackServer.Delivery;
import dev.paymentagent.remote.LoopbackServer.Request;
import dev.paymentagent.remote.LoopbackServer.Response;
import dev.paymentagent.remote.Script;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import tools.jackson.databind.JsonNode;

/** A scripted A2A 1.0 agent on loopback. With no script it allows every payment. */
public final class FakeAgent implements AutoCloseable {

    private final Queue<Request> received = new ConcurrentLinkedQueue<>();
    private final LoopbackServer server = new LoopbackServer(this::answer);
    private volatile Script<Reply> replies;
    private volatile Script<Response> cards;
    private volatile CompletableFuture<JsonNode> cancellation;

    public FakeAgent() {
        reset();
    }

    public String url() {
        return server.origin();
    }

    public void reset() {
        then(Reply.allow());
        cards(card(url() + "/rpc"));
        cancellation = new CompletableFuture<>();
        received.clear();
    }

    /** Replaces the answers to SendMessage and GetTask. The last repeats. */
    public FakeAgent then(Reply... script) {
        replies = new Script<>(List.of(script));
        return this;
    }

    /** Replaces the answers to requests for the card. The last repeats. */
    public FakeAgent cards(Response... script) {
        cards = new Script<>(List.of(script));
        return this;
    }

    public static Response card(String endpoint) {
        return Response.of(200, """
                {"name":"fake","supportedInterfaces":[\
                {"url":"%s","protocolBinding":"JSONRPC","protocolVersion":"1.0","tenant":""}]}""".formatted(endpoint));
    }

    /** How many payments it was asked about. */
    public int count() {
        return params("SendMessage").size();
    }

    public List<JsonNode> params(String method) {
        return received.stream()
                .map(request -> ForeignJson.read(request.body()))
                .filter(call -> call.path("method").asString("").equals(method))
                .map(call -> call.path("params"))
                .toList();
    }

    public long cardFetches() {
        return received.stream().filter(sent -> sent.method().equals("GET")).count();
    }

    public List<Request> httpRequests() {
        return List.copyOf(received);
    }

    /** The parameters of the first CancelTask, which may arrive after the question has ended. */
    public Future<JsonNode> cancellation() {
        return cancellation;
    }

    @Override
    public void close() {
        server.close();
    }

    private Response answer(Request request) {
        received.add(request);
        if (request.method().equals("GET")) {
            return cards.get();
        }
        JsonNode call = Json.MAPPER.readTree(request.body());
        if (call.path("method").asString().equals("CancelTask")) {
            cancellation.complete(call.path("params"));
            return Reply.state("CANCELED").to(call);
        }
        return replies.get().to(call);
    }

    /** One answer of the agent, made from the JSON-RPC call. */
    public interface Reply {

        Response to(JsonNode call);

        static Reply allow() {
            return verdict("{\"decision\":\"allow\",\"score\":7}");
        }

        static Reply deny() {
            return verdict("{\"decision\":\"deny\",\"score\":93}");
        }

        static Reply review() {
            return verdict("{\"decision\":\"review\",\"score\":55}");
        }

        static Reply refer(String to) {
            return verdict(Json.write(Map.of("decision", "refer", "to", to)));
        }

        /** A completed task with one artifact for each piece of data. */
        static Reply verdict(String... data) {
            return task("t-1", "COMPLETED", data);
        }

        static Reply failedTask() {
            return state("FAILED");
        }

        /** A task in a state such as WORKING or REJECTED. */
        static Reply state(String state) {
            return task("t-1", state);
        }

        static Reply task(String id, String state, String... data) {
            String artifacts = Arrays.stream(data)
                    .map("{\"artifactId\":\"a\",\"parts\":[{\"data\":%s}]}"::formatted)
                    .collect(joining(","));
            String task = "{\"id\":\"%s\",\"status\":{\"state\":\"TASK_STATE_%s\"},\"artifacts\":[%s]}"
                    .formatted(id, state, artifacts);
            return call -> {
                boolean wrapped = call.path("method").asString().equals("SendMessage");
                return rpc("result", wrapped ? "{\"task\":" + task + "}" : task).to(call);
            };
        }

        static Reply message(String part) {
            return rpc(
                    "result", "{\"message\":{\"messageId\":\"m\",\"role\":\"ROLE_AGENT\",\"parts\":[" + part + "]}}");
        }

        static Reply rpcError(int code) {
            return rpc("error", "{\"code\":" + code + ",\"message\":\"the agent's own words\"}");
        }

        static Reply rpc(String field, String json) {
            return call -> Response.of(
                    200, "{\"jsonrpc\":\"2.0\",\"id\":%s,\"%s\":%s}".formatted(call.get("id"), field, json));
        }

        static Reply serverError() {
            return raw(503, "the agent's own words");
        }

        static Reply garbage() {
            return raw(200, "<html>the agent's own words");
        }

        static Reply raw(int status, String body) {
            return call -> Response.of(status, body);
        }

        static Reply hang() {
            return allow().by(Delivery.HANG);
        }

        default Reply after(Duration delay) {
            return call -> to(call).after(delay);
        }

        default Reply by(Delivery way) {
            return call -> to(call).by(way);
        }
    }
}
