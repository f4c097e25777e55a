package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.TestService;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The packaged jar has a heap of 256 MB, and exits if that runs out. */
@Tag("load")
class FloodsIT {

    private static final List<String> SMALL_HEAP =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-XX:+ExitOnOutOfMemoryError");

    private static FakeStripe stripe;
    private static JarProcess jar;
    private static Client shop;

    @BeforeAll
    static void start() {
        stripe = new FakeStripe(Clock.systemUTC());
        jar = JarProcess.start(
                SMALL_HEAP,
                TestService.all(StripeFixture.settings(stripe), TestService.caller("looping", "client"), new String[] {
                    "payments.callers.looping.customer=cus_looping",
                    "payments.callers.looping.payment-method=pm_looping",
                    "payments.callers.looping.limits.USD.per-payment=1"
                }));
        shop = jar.client().as("shop-key");
    }

    @AfterAll
    static void stop() {
        jar.close();
        stripe.close();
    }

    @AfterEach
    void anotherCallerCanStillPay() {
        int before = stripe.charges().size();
        assertThat(shop.key(UUID.randomUUID().toString()).pay("5").summary()).isEqualTo("201 succeeded yes");
        assertThat(stripe.charges()).hasSize(before + 1).allMatch(charge -> charge.amount() == 500);
    }

    @Test
    void aThousandLongWorkflowsAreCutShortAndListedInParts() {
        Client looping = jar.client().as("looping-key");
        String workflow = Json.write(Map.of(
                "steps",
                IntStream.range(0, 100)
                        .mapToObj(step -> Map.of("id", "s" + step, "amount", "2"))
                        .toList()));

        long accepted = IntStream.range(0, 1000)
                .filter(index ->
                        looping.key("flow" + index).post("/workflows", workflow).status() == 202)
                .count();

        assertThat(accepted).isBetween(1L, 300L);
        assertThat(Race.of(6, reader -> looping.get("/workflows?limit=1000"))).allSatisfy(page -> {
            assertThat(page.status()).isEqualTo(200);
            assertThat(page.body()).hasSizeLessThan(4_000_000);
        });
    }

    @Test
    void aHundredThousandPayeesAreListedInPartsAndFoundByTheirAccountNumbers() {
        addPayees(100_000);
        String terms = "Goods remain ours until they are paid for in full.\n".repeat(600);

        assertThat(Race.of(8, reader -> shop.get("/payees"))).allSatisfy(page -> {
            assertThat(page.json().path("data")).hasSize(1000);
            assertThat(page.at("next_cursor")).isNotNull();
        });
        assertThat(Race.of(
                        12,
                        index -> shop.post(
                                "/payments/preview",
                                Json.write(Map.of(
                                        "document",
                                        Map.of(
                                                "text",
                                                "Invoice 7\nVAT number DE900054321\nTotal due: $25.00\n" + terms))))))
                .filteredOn(preview -> preview.status() != 503)
                .isNotEmpty()
                .allSatisfy(preview -> assertThat(preview.body()).contains("p54321"));
    }

    private static void addPayees(int count) {
        JdbcClient jdbc = JdbcClient.create(new DriverManagerDataSource(
                "jdbc:sqlite:" + jar.folder().resolve("data/payments.db") + "?busy_timeout=30000"));
        jdbc.sql("""
                with recursive numbers (n) as (select 1 union all select n + 1 from numbers limit ?)
                insert into payees (id, name, aliases, account, identifiers)
                select 'p' || n, 'Supplier ' || n, '[]', 'acct_' || n, json_array('DE' || (900000000 + n)) from numbers""").param(count).update();
        jdbc.sql(
                        "insert into payee_names (name_key, payee_id) select lower(name), id from payees union all select id, id from payees")
                .update();
        jdbc.sql("insert into payee_identifiers (identifier, payee_id) select identifiers ->> 0, id from payees")
                .update();
    }
}
