package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work that waits must not outlive the caller or the payer that it was accepted with, even across a restart. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AuthorityTest {

    private static final List<String> CALLERS = List.of("removed", "demoted", "changed");

    /** What one caller has left waiting. */
    private record Waiting(String heldPayment, String pausedRun, String workflow) {}

    private final Map<String, Waiting> waiting = new HashMap<>();

    @AutoClose
    private final FakeModel model = new FakeModel();

    @AutoClose
    private TestService service;

    @BeforeAll
    void leaveWorkWaitingAndRestartWithOtherCallers(@TempDir Path data) throws IOException {
        try (TestService before = start(
                data,
                payer("removed", "client", "pm_1"),
                payer("demoted", "client", "pm_1"),
                payer("changed", "client", "pm_1"))) {
            CALLERS.forEach(caller ->
                    waiting.put(caller, leaveWorkWaiting(before.client().as(caller + "-key"))));
        }
        service = start(data, payer("demoted", "operator", "pm_1"), payer("changed", "client", "pm_2"));
    }

    @ParameterizedTest
    @CsvSource({"removed, has been removed", "demoted, may no longer pay", "changed, may no longer charge this payer"})
    void aCallerThatHasChangedGetsNothingResumedOrApproved(String caller, String reason) {
        Waiting work = waiting.get(caller);
        Client boss = service.client().as("boss-key");

        List<Response> replies = List.of(
                boss.post("/payments/" + work.heldPayment() + "/approve", ""),
                boss.post("/runs/" + work.pausedRun() + "/resume", ""));

        assertThat(replies).allSatisfy(reply -> {
            assertThat(reply.summary()).isEqualTo("403 policy_denied no");
            assertThat(reply.at("detail")).contains(reason);
            assertThat(reply.at("retryable")).isEqualTo("false");
        });
        IntStream.range(0, 3 * CALLERS.size())
                .forEach(pass -> service.bean(WorkflowRunner.class).runOnce());
        assertThat(boss.get("/workflows/" + work.workflow()).summary()).isEqualTo("200 failed no");
        assertThat(service.sandbox().status().calls()).isZero();
        assertThat(model.count())
                .as("one call for each caller, before the restart")
                .isEqualTo(CALLERS.size());
        assertThat(boss.post("/payments/" + work.heldPayment() + "/reject", "").at("status"))
                .isEqualTo("cancelled");
    }

    private Waiting leaveWorkWaiting(Client caller) {
        Response held = caller.pay("2000");
        Response workflow = caller.post("/workflows", "{\"steps\":[{\"id\":\"a\",\"amount\":1}]}");
        model.then(Reply.call("find_payments", "{}").usage(19_000, 10), Reply.pay("900", "USD"));
        Response paused = caller.say("Pay $900");
        assertThat(List.of(held.at("status"), paused.at("status"))).containsExactly("awaiting_approval", "paused");
        return new Waiting(held.at("id"), paused.at("run_id"), workflow.at("id"));
    }

    private static String[] payer(String name, String role, String paymentMethod) {
        return TestService.all(TestService.caller(name, role), new String[] {
            "payments.callers." + name + ".customer=cus_1",
            "payments.callers." + name + ".payment-method=" + paymentMethod
        });
    }

    private TestService start(Path data, String[]... callers) {
        return new TestService(TestService.all(
                TestService.all(callers),
                TestService.caller("boss", "approver,operator"),
                new String[] {"payments.data-dir=" + data, "spring.ai.openai.base-url=" + model.url()}));
    }
}
