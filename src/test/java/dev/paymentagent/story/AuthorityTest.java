package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.springai.FakeModel;
import dev.paymentagent.agent.springai.FakeModel.Reply;
import dev.paymentagent.support.Json;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work that waits must not outlive the caller, the payer or the payee that it was accepted with. */
class AuthorityTest {

    private static final String[] PAYER = {
        "payments.callers.shop.customer=cus_1", "payments.callers.shop.payment-method=pm_1"
    };

    private static final String STEPS = "{\"steps\":[{\"id\":\"a\",\"amount\":1}]}";

    @AutoClose
    private final FakeModel model = new FakeModel();

    @TempDir
    Path data;

    @ParameterizedTest
    @CsvSource({
        "'', has been removed",
        "payments.callers.shop.roles=operator, may no longer pay",
        "payments.callers.shop.payment-method=pm_2, may no longer charge this payer"
    })
    void aCallerThatHasChangedGetsNothingResumedOrApproved(String change, String reason) throws IOException {
        Response held;
        Response paused;
        String workflow;
        try (TestService service = start(TestService.all(TestService.caller("shop", "client"), PAYER))) {
            Client shop = service.client().as("shop-key");
            held = shop.pay("2000");
            workflow = shop.post("/workflows", STEPS).at("id");
            model.then(Reply.call("find_payments", "{}").usage(19_000, 10), Reply.pay("900", "USD"));
            paused = shop.say("Pay $900");
            assertThat(List.of(held.at("status"), paused.at("status"))).containsExactly("awaiting_approval", "paused");
        }

        try (TestService service = start(
                change.isEmpty()
                        ? new String[0]
                        : TestService.all(TestService.caller("shop", "client"), PAYER, new String[] {change}))) {
            Client boss = service.client().as("boss-key");
            List<Response> replies = List.of(
                    boss.post("/payments/" + held.at("id") + "/approve", ""),
                    boss.post("/runs/" + paused.at("run_id") + "/resume", ""));

            assertThat(replies).allSatisfy(reply -> {
                assertThat(reply.summary()).isEqualTo("403 policy_denied no");
                assertThat(reply.at("detail")).contains(reason);
                assertThat(reply.at("retryable")).isEqualTo("false");
            });
            IntStream.range(0, 3)
                    .forEach(pass -> service.bean(WorkflowRunner.class).runOnce());
            assertThat(boss.get("/workflows/" + workflow).summary()).isEqualTo("200 failed no");
            assertThat(service.sandbox().status().calls()).isZero();
            assertThat(model.count()).isOne();
            assertThat(boss.post("/payments/" + held.at("id") + "/reject", "").at("status"))
                    .isEqualTo("cancelled");
        }
    }

    @Test
    void aPayeeThatIsGoneOrHasAnotherAccountIsNotPaid() throws IOException {
        try (TestService service = start(TestService.caller("shop", "client"))) {
            Client boss = service.client().as("boss-key");
            Client shop = service.client().as("shop-key");
            Consumer<String> setAccount =
                    account -> boss.put("/payees/dana", Json.write(Map.of("name", "Dana", "account", account)));
            setAccount.accept("acct_1");
            String approve = "/payments/"
                    + shop.post("/payments", "{\"amount\":2000,\"payee\":\"dana\"}")
                            .at("id") + "/approve";

            setAccount.accept("acct_2");
            assertThat(boss.post(approve, "").at("detail")).contains("account of Dana (dana) has changed");
            boss.send("DELETE", "/payees/dana", new byte[0]);
            assertThat(boss.post(approve, "").at("detail")).contains("has been removed");
            setAccount.accept("acct_1");
            assertThat(service.sandbox().status().calls()).isZero();

            assertThat(boss.post(approve, "").summary()).isEqualTo("201 succeeded yes");
        }
    }

    private TestService start(String[] callers) {
        return new TestService(TestService.all(callers, TestService.caller("boss", "approver,operator"), new String[] {
            "payments.data-dir=" + data, "spring.ai.openai.base-url=" + model.url()
        }));
    }
}
