package dev.paymentagent.story;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;
import tools.jackson.databind.JsonNode;

/** A service with default settings, a model on loopback, and Dana and Omar in its directory. */
@ContextConfiguration(initializers = ModelInitializer.class)
abstract class AbstractModelTest extends AbstractServiceTest {

    @Autowired
    FakeModel model;

    Client client;

    @BeforeEach
    void start() {
        model.reset();
        client = service.client();
        client.put("/payees/dana", "{\"name\":\"Dana Lee\",\"aliases\":[\"Dana\"],\"account\":\"acct_dana\"}");
        client.put("/payees/omar", "{\"name\":\"Omar\",\"account\":\"acct_omar\"}");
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
