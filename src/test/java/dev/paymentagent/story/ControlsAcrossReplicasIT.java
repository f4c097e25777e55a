package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.FakeClock;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two replicas on PostgreSQL race for budgets, similar payments and invoices. The sandbox's books are shared. */
class ControlsAcrossReplicasIT {

    private static TestService one;
    private static TestService other;

    @BeforeAll
    static void start() {
        FakeClock clock = new FakeClock();
        String[] settings = AbstractControlsTest.settings("spring.datasource.url=" + TestDatabases.newPostgresUrl());
        one = new TestService(clock, settings);
        other = new TestService(clock, settings);
    }

    @AfterAll
    static void stop() throws IOException {
        one.close();
        other.close();
    }

    @BeforeEach
    void reset() {
        one.reset();
    }

    /** The payers and the callers differ, so only the budgets' own locks keep these payments apart. */
    @Test
    void overlappingBudgetsAreSpentExactlyWhileOneOfThemIsSavedAgainAndAgain() {
        String team = "{'currency': 'USD', 'window': 'PT1H', 'max_amount': 600}";
        putBudget("team", team);
        putBudget("each", "{'each': 'caller', 'window': 'day', 'max_count': 45}");

        List<List<String>> replies = Race.of(
                17,
                runner -> IntStream.range(0, 6)
                        .mapToObj(round -> {
                            if (runner == 16) {
                                putBudget("team", team);
                                return "saved";
                            }
                            one.clock.advance(Duration.ofSeconds(2));
                            Client caller = as(runner % 4 < 2 ? "billing" : "support", runner);
                            return pay(caller, "'amount': 10, 'customer': 'cus_%d', 'payment_method': 'pm'", runner)
                                    .summary();
                        })
                        .toList());

        assertThat(replies.stream().flatMap(List::stream))
                .containsOnly("saved", "201 succeeded yes", "403 policy_denied no");
        assertThat(one.sandbox().status().charges()).isEqualTo(60);
        assertThat(as("admin", 1).get("/budgets/team").at("spent")).isEqualTo("600.00");
    }

    @Test
    void copiesAndInvoicesArePaidOnce() {
        for (int round = 1; round <= 5; round++) {
            String amount = String.valueOf(round);
            List<Response> copies = Race.of(12, runner -> as("careful", runner).pay(amount));
            Race.of(
                    12,
                    runner -> pay(
                            as(runner % 4 < 2 ? "billing" : "support", runner),
                            "'amount': %d, 'invoice_number': '%s'",
                            100 + runner,
                            amount));

            assertThat(copies)
                    .extracting(Response::status)
                    .containsOnlyOnce(201, 202)
                    .containsOnly(201, 202, 409);
            assertThat(one.sandbox().status().charges()).isEqualTo(2L * round);
        }
    }

    /** No worker runs here, so the other replica learns of each change only from its own checks. */
    @Test
    void aSuspensionStopsPaymentsAtOnceAndEveryChangeReachesTheOtherReplicaWithinTwoSeconds() {
        Client admin = as("admin", 0);
        admin.put("/callers/agent", AbstractControlsTest.json("{'limits': {'USD': {}}}"));
        Response key = admin.post("/callers/agent/keys", "");
        Client agent = other.client().as(key.at("key"));
        one.clock.advance(Duration.ofSeconds(2));
        assertThat(agent.pay("5").status()).isEqualTo(201);

        admin.post("/callers/agent/suspend", AbstractControlsTest.json("{'reason': 'Looping'}"));
        assertThat(agent.pay("6").summary()).isEqualTo("403 policy_denied no");
        AbstractControlsTest.delete(admin, "/callers/agent/keys/" + key.at("id"));
        one.clock.advance(Duration.ofSeconds(2));

        assertThat(agent.get("/payments").status()).isEqualTo(401);
        assertThat(one.sandbox().status().charges()).isOne();
    }

    @Test
    void aToolSwitchReachesTheOtherReplicaAtOnce() {
        for (boolean enabled : List.of(false, true)) {
            for (String tool : List.of("find_payments", "process_payment")) {
                as("oncall", 0).put("/tools/" + tool, "{\"enabled\": " + enabled + "}");
            }

            assertThat(as("billing", 1).say("What did I pay today?").status()).isEqualTo(enabled ? 200 : 403);
            assertThat(as("billing", 1).pay("5").status()).isEqualTo(enabled ? 201 : 403);
        }
        assertThat(one.sandbox().status().charges()).isOne();
    }

    private static void putBudget(String id, String definition) {
        assertThat(as("admin", 0)
                        .put("/budgets/" + id, AbstractControlsTest.json(definition))
                        .status())
                .isEqualTo(200);
    }

    private static Response pay(Client caller, String fields, Object... values) {
        return AbstractControlsTest.pay(caller, fields, values);
    }

    private static Client as(String caller, int runner) {
        return (runner % 2 == 0 ? one : other).client().as(caller + "-key");
    }
}
