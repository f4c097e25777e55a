package dev.paymentagent.agent;

import static java.util.Objects.requireNonNull;

import com.openai.client.OpenAIClient;
import com.openai.client.OpenAIClientImpl;
import com.openai.core.ClientOptions;
import com.openai.core.RequestOptions;
import com.openai.core.http.Headers;
import com.openai.core.http.HttpClient;
import com.openai.core.http.HttpRequest;
import com.openai.core.http.HttpResponse;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.ModelReply.Cause;
import dev.paymentagent.json.ForeignJson;
import dev.paymentagent.json.Json;
import dev.paymentagent.remote.BoundedHttp;
import dev.paymentagent.remote.HttpResult;
import dev.paymentagent.remote.HttpSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.ai.model.openai.autoconfigure.OpenAiChatProperties.Api;
import org.springframework.ai.openai.OpenAiChatModel;
import org.springframework.ai.openai.responses.OpenAiResponsesChatModel;
import tools.jackson.databind.JsonNode;

/**
 * The HTTP client under Spring AI's OpenAI model. It replaces the default one, which sends a request again when a
 * connection drops, reads replies of any size, and passes on replies that the SDK cannot parse.
 */
final class ModelTransport implements HttpClient {

    private static final int MAX_REPLY_BYTES = 1 << 20;

    private final BiFunction<java.net.http.HttpRequest, Duration, HttpResult> http;
    private final java.net.http.HttpRequest.Builder template;
    private final ServerErrors errors;
    private final Api api;
    private final CompletionNormalizer completions = new CompletionNormalizer();

    private ModelTransport(
            java.net.http.HttpRequest.Builder template,
            ModelServer server,
            BiFunction<java.net.http.HttpRequest, Duration, HttpResult> http) {
        this.http = http;
        this.template = template;
        this.errors = new ServerErrors(server.settings());
        this.api = server.api();
    }

    static ChatModel chatModel(ModelServer server) {
        return chatModel(server, new BoundedHttp(MAX_REPLY_BYTES)::send);
    }

    static ChatModel chatModel(ModelServer server, BiFunction<java.net.http.HttpRequest, Duration, HttpResult> http) {
        String path = server.api() == Api.RESPONSES ? "/responses" : "/chat/completions";
        var template = java.net.http.HttpRequest.newBuilder(HttpSettings.below(server.baseUrl(), path))
                .header("Content-Type", "application/json")
                .header("Accept", "application/json");
        server.headers().forEach(template::setHeader);
        OpenAIClient client = new OpenAIClientImpl(ClientOptions.builder()
                .httpClient(new ModelTransport(template, server, http))
                .maxRetries(0)
                // The SDK insists on a key. Only the transport knows the real key and address.
                .apiKey("unused")
                .build());
        if (server.api() == Api.RESPONSES) {
            return OpenAiResponsesChatModel.builder()
                    .openAiClient(client)
                    .openAiClientAsync(client.async())
                    .options(server.responsesOptions())
                    .build();
        }
        return OpenAiChatModel.builder()
                .openAiClient(client)
                .openAiClientAsync(client.async())
                .options(server.options())
                .build();
    }

    @Override
    public HttpResponse execute(HttpRequest request, RequestOptions options) {
        ByteArrayOutputStream body = new ByteArrayOutputStream(4096);
        requireNonNull(request.body()).writeTo(body);
        HttpResult result = http.apply(
                template.copy()
                        .POST(BodyPublishers.ofByteArray(completions.asServerTakes(body.toByteArray())))
                        .build(),
                requireNonNull(options.getTimeout()).request());
        if (!(result instanceof HttpResult.Reply reply)) {
            throw noAnswer((HttpResult.Fault) result);
        }
        JsonNode json = ForeignJson.read(reply.body());
        ModelReply.Failure failure = errors.findIn(reply, json);
        if (failure != null) {
            throw new NoAnswerException(failure, CompletionNormalizer.usage(json));
        }
        JsonNode answer = api == Api.RESPONSES ? json : completions.normalize(json);
        return new Completion(new ByteArrayInputStream(Json.MAPPER.writeValueAsBytes(answer)));
    }

    @Override
    public CompletableFuture<HttpResponse> executeAsync(HttpRequest request, RequestOptions options) {
        throw new UnsupportedOperationException("The agent does not stream");
    }

    @Override
    public void close() {
        // The JDK's client has no close() before Java 21, and ends by itself once unreachable.
    }

    private static NoAnswerException noAnswer(HttpResult.Fault fault) {
        return switch (fault) {
            case TIMEOUT -> new NoAnswerException(Cause.TIMEOUT, "The model did not answer in time.");
            case NOT_CONNECTED -> new NoAnswerException(Cause.UNREACHABLE, "The model server could not be reached.");
            case BROKEN -> new NoAnswerException(Cause.UNREACHABLE, "The connection to the model server broke.");
            case TOO_LARGE -> new NoAnswerException(Cause.MALFORMED, "The model's reply is larger than 1 MiB.");
        };
    }

    private record Completion(InputStream body) implements HttpResponse {

        private static final Headers NO_HEADERS = Headers.builder().build();

        @Override
        public int statusCode() {
            return 200;
        }

        @Override
        public Headers headers() {
            return NO_HEADERS;
        }

        @Override
        public void close() {
            // The body is already in memory.
        }
    }
}
