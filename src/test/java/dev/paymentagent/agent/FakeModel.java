package dev.paymentagent.agent;

import dev.paymentagent.json.Json;
import dev.paymentagent.remote.LoopbackServer;
import dev.paymentagent.remote.LoopbackServer.Delivery;
import dev.paymentagent.remote.LoopbackServer.Request;
import dev.paymentagent.remote.LoopbackServer.Response;
import dev.paymentagent.remote.Script;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A scripted OpenAI-protocol server on loopback. With no script it answers 500. */
public final class FakeModel implements AutoCloseable {

    private final Queue<Request> received = new ConcurrentLinkedQueue<>();
    private final AtomicInteger count = new AtomicInteger();
    private final LoopbackServer server = new LoopbackServer(this::answer);
    private volatile Function<Request, Reply> script;
    private volatile boolean recording;

    public FakeModel() {
        reset();
    }

    public String url() {
        return server.origin() + "/v1";
    }

    /** Forgets the script and the requests, and turns recording on. */
    public void reset() {
        then(Reply.raw(500, "{\"error\":{\"message\":\"no reply was scripted\"}}"));
        received.clear();
        count.set(0);
        recording = true;
    }

    /** Replaces the script. The last reply repeats. */
    public FakeModel then(Reply... replies) {
        Script<Reply> inOrder = new Script<>(List.of(replies));
        script = request -> inOrder.get();
        return this;
    }

    /** Replaces the script. Each request has its own thread, so the function may block. */
    public FakeModel answerWith(Function<JsonNode, Reply> answer) {
        script = request -> answer.apply(Json.MAPPER.readTree(request.body()));
        return this;
    }

    /** Off, requests are only counted. */
    public FakeModel recording(boolean on) {
        recording = on;
        return this;
    }

    public List<JsonNode> requests() {
        return received.stream().map(sent -> Json.MAPPER.readTree(sent.body())).toList();
    }

    public List<Request> httpRequests() {
        return List.copyOf(received);
    }

    public int count() {
        return count.get();
    }

    @Override
    public void close() {
        server.close();
    }

    private Response answer(Request request) {
        if (recording) {
            received.add(request);
        }
        count.incrementAndGet();
        return script.apply(request).response();
    }

    /** One answer of the server. A completion reports 200 input and 20 output tokens unless changed. */
    public record Reply(Response response) {

        public static Reply pay(String amount, String currency) {
            return call("process_payment", Json.write(Map.of("amount", amount, "currency", currency)));
        }

        public static Reply pay(String amount, String currency, String payee) {
            return call("process_payment", Json.write(Map.of("amount", amount, "currency", currency, "payee", payee)));
        }

        public static Reply call(String tool, String arguments) {
            return say(null).finishReason("tool_calls").and(tool, arguments);
        }

        /** The calls of several replies, made in one. */
        public static Reply calls(Reply first, Reply... others) {
            Reply all = first;
            for (Reply other : others) {
                for (JsonNode call : other.json().at("/choices/0/message/tool_calls")) {
                    all = all.and(
                            call.at("/function/name").asString(),
                            call.at("/function/arguments").asString());
                }
            }
            return all;
        }

        public static Reply say(String text) {
            return raw(200, """
                    {"id":"chatcmpl-1","object":"chat.completion","created":1,"model":"fake","choices":[{"index":0,\
                    "finish_reason":"stop","message":{"role":"assistant","content":%s}}],\
                    "usage":{"prompt_tokens":200,"completion_tokens":20,"total_tokens":220}}""".formatted(Json.write(text)));
        }

        public static Reply raw(int status, String body) {
            return new Reply(Response.of(status, body));
        }

        public static Reply hang() {
            return say("").by(Delivery.HANG);
        }

        /** Adds a tool call. */
        public Reply and(String tool, String arguments) {
            return edit("/choices/0/message", message -> {
                ArrayNode calls = message.withArrayProperty("tool_calls");
                calls.addObject()
                        .put("id", "call_" + calls.size())
                        .put("type", "function")
                        .putObject("function")
                        .put("name", tool)
                        .put("arguments", arguments);
            });
        }

        public Reply usage(long input, long output) {
            return edit(
                    "/usage",
                    usage -> usage.put("prompt_tokens", input)
                            .put("completion_tokens", output)
                            .put("total_tokens", input + output));
        }

        public Reply noUsage() {
            return edit("", completion -> completion.remove("usage"));
        }

        public Reply finishReason(String reason) {
            return edit("/choices/0", choice -> choice.put("finish_reason", reason));
        }

        /** Changes the object at a JSON Pointer. */
        public Reply edit(String pointer, Consumer<ObjectNode> change) {
            JsonNode json = json();
            change.accept(json.withObject(JsonPointer.compile(pointer)));
            return new Reply(response.body(Json.write(json)));
        }

        public Reply header(String name, String value) {
            return new Reply(response.header(name, value));
        }

        public Reply after(Duration delay) {
            return new Reply(response.after(delay));
        }

        public Reply by(Delivery way) {
            return new Reply(response.by(way));
        }

        private JsonNode json() {
            return Json.MAPPER.readTree(response.body());
        }
    }
}
