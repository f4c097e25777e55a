package dev.paymentagent.story;

import dev.paymentagent.agent.springai.FakeModel;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.SharedServices;
import dev.paymentagent.testing.TestService;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A service with default settings, a model on loopback, and Dana and Omar in its directory. */
abstract class WithModel {

    static final FakeModel MODEL = new FakeModel();

    TestService service;
    Client client;

    @BeforeEach
    void start() {
        MODEL.reset();
        service = service();
        client = service.client();
        client.put("/payees/dana", "{\"name\":\"Dana Lee\",\"aliases\":[\"Dana\"],\"account\":\"acct_dana\"}");
        client.put("/payees/omar", "{\"name\":\"Omar\",\"account\":\"acct_omar\"}");
    }

    TestService service() {
        return SharedServices.named("model", () -> new String[] {"spring.ai.openai.base-url=" + MODEL.url()});
    }

    long charges() {
        return service.sandbox().status().charges();
    }

    long providerCalls() {
        return service.sandbox().status().calls();
    }

    List<JsonNode> events(Response reply, String type) {
        return client.get("/runs/" + reply.at("run_id"))
                .json()
                .path("events")
                .valueStream()
                .filter(event -> event.path("type").asString().equals(type))
                .map(event -> event.path("data"))
                .toList();
    }

    static FakeModel.Reply payDana() {
        return FakeModel.Reply.pay("50", "USD", "Dana");
    }

    static FakeModel.Reply find(String arguments) {
        return FakeModel.Reply.call("find_payments", arguments);
    }
}
