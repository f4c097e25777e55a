package dev.paymentagent.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeAgent;
import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.time.Duration;
import java.util.List;

/** The whole service with a scripted model and two scripted risk agents, on which runs are made to be replayed. */
final class Stage implements AutoCloseable {
    static final String ORDER = "Process payment of $50";

    final FakeModel model = new FakeModel();
    final FakeAgent risk = new FakeAgent();
    final FakeAgent fraud = new FakeAgent();
    TestService service;
    Client shop;
    Client boss;
    Client ops;

    String[] settings(String... more) {
        return TestService.all(
                TestService.caller("shop", "client"),
                TestService.caller("boss", "approver"),
                TestService.caller("ops", "operator"),
                new String[] {
                    "spring.ai.openai.base-url=" + model.url(),
                    "spring.ai.openai.chat.model=scripted",
                    "spring.ai.openai.chat.temperature=0.2",
                    "payments.agents.risk.url=" + risk.url(),
                    "payments.agents.fraud.url=" + fraud.url(),
                    "payments.risk-agent=risk"
                },
                more);
    }

    /** Points the clients at the service, and forgets the scripts. */
    void connect(TestService started) {
        service = started;
        shop = service.client().as("shop-key");
        boss = service.client().as("boss-key");
        ops = service.client().as("ops-key");
        model.reset();
        risk.reset();
        fraud.reset();
    }

    /** Returns the run's id. */
    String say(String instruction, Reply... script) {
        model.then(script);
        return shop.say(instruction).at("run_id");
    }

    String paid() {
        return say(ORDER, Reply.pay("50", "USD"));
    }

    /** The reply, given after the run's time has moved on. */
    void answerAfter(Duration time, Reply reply) {
        model.answerWith(request -> {
            service.clock.advance(time);
            return reply;
        });
    }

    Response packet(String runId) {
        return ops.get("/runs/" + runId + "/packet");
    }

    Response replay(String runId, String level) {
        return replay(runId, level, "{}");
    }

    /** In {@code changes}, single quotes stand for double ones. */
    Response replay(String runId, String level, String changes) {
        return ops.post("/runs/" + runId + "/replay", json("{'level':'%s','changes':%s}".formatted(level, changes)));
    }

    static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }

    /** Each as "field: recorded > replayed". */
    static List<String> differences(Response replay) {
        assertThat(replay.status()).as(replay.body()).isEqualTo(200);
        List<String> differences = replay.json()
                .get("differences")
                .valueStream()
                .map(one ->
                        (one.get("field") + ": " + one.get("recorded") + " > " + one.get("replayed")).replace("\"", ""))
                .toList();
        assertThat(replay.json().get("matches").booleanValue()).isEqualTo(differences.isEmpty());
        return differences;
    }

    @Override
    public void close() {
        model.close();
        risk.close();
        fraud.close();
    }
}
