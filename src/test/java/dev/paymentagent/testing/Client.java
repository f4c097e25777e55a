package dev.paymentagent.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.json.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Calls the service over real HTTP. */
public record Client(String baseUrl, Map<String, String> headers) {

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public Client(String baseUrl) {
        this(baseUrl, Map.of("Content-Type", "application/json"));
    }

    public Client with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Client(baseUrl, more);
    }

    public Client as(String apiKey) {
        return with("Authorization", "Bearer " + apiKey);
    }

    public Client key(String idempotencyKey) {
        return with("Idempotency-Key", idempotencyKey);
    }

    public Response say(String instruction) {
        return post("/payments", Json.write(Map.of("instruction", instruction)));
    }

    public Response preview(String instruction) {
        return post("/payments/preview", Json.write(Map.of("instruction", instruction)));
    }

    public Response answer(Response question, String text) {
        return post("/runs/" + question.at("run_id") + "/answer", Json.write(Map.of("text", text)));
    }

    /** @param index counts from 0 */
    public Response choose(Response question, int index) {
        return post(
                "/runs/" + question.at("run_id") + "/answer",
                Json.write(Map.of("choice", question.at("choices/" + index + "/id"))));
    }

    public Response pay(String amount) {
        return post("/payments", Json.write(Map.of("amount", amount)));
    }

    public Response get(String path) {
        return send("GET", path, new byte[0]);
    }

    public Response post(String path, String body) {
        return send("POST", path, body.getBytes(UTF_8));
    }

    public Response put(String path, String body) {
        return send("PUT", path, body.getBytes(UTF_8));
    }

    /** Checks the reply against the API's description, and a payment file against its schema. */
    public Response send(String method, String path, byte[] body) {
        ApiDescription description = ApiDescription.of(this);
        Response reply = exchange(method, path, body);
        description.check(method, path, reply);
        if (path.matches("/bank/files/.*[.]xml") && reply.status() == 200) {
            BankFiles.checked(reply.body());
        }
        return reply;
    }

    Response exchange(String method, String path, byte[] body) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(baseUrl + path))
                .timeout(Duration.ofSeconds(90))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        try {
            HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.headers(), response.body());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(interrupted);
        }
    }
}
