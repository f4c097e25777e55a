package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.json.Json;
import dev.paymentagent.provider.stripe.FakeStripe;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** The packaged jar is killed, and a backup is put back in the ways that people do it. */
class CrashAndRestoreIT {

    private final FakeStripe stripe = new FakeStripe(Clock.systemUTC());
    private JarProcess jar;
    private Client shop;
    private Client boss;

    @AfterEach
    void stop() {
        jar.close();
        stripe.close();
    }

    @Test
    void aBackupThatIsCopiedOverACrashedDatabaseMovesNothingTwice() throws IOException {
        start();
        Client admin = jar.client().as("admin-key");
        admin.put("/callers/agent", "{\"customer\": \"cus_agent\", \"payment_method\": \"pm_agent\"}");
        Response key = admin.post("/callers/agent/keys", "");
        Response held = shop.key("held").pay("2000");
        backUp();
        boss.post("/payments/" + held.at("id") + "/reject", "");
        admin.send("DELETE", "/callers/agent/keys/" + key.at("id"), new byte[0]);
        List<String> paid = payFourTimes().stream().map(reply -> reply.at("id")).toList();

        jar.kill();
        copyBackupOver("-wal", "-shm");
        jar.relaunch().awaitReady();

        assertThat(payFourTimes()).map(Response::summary).containsOnly("503 restoring unknown");
        assertThat(jar.client().as(key.at("key")).key("stolen").pay("5").status())
                .isEqualTo(503);
        assertThat(boss.post("/payments/" + held.at("id") + "/approve", "").status())
                .isEqualTo(409);
        await().until(() -> "4".equals(boss.get("/restore").at("report/imported")));
        boss.post("/restore/release", "");
        assertThat(payFourTimes()).map(reply -> reply.at("id")).isEqualTo(paid);
        assertThat(stripe.charges()).hasSize(4);
    }

    @Test
    void aCrashAloneIsNoRestoreButABackupThatLacksOnlyACancellationIs() throws IOException {
        start();
        payFourTimes();
        jar.kill();
        jar.relaunch().awaitReady();
        assertThat(boss.get("/restore").at("held")).isEqualTo("false");

        Response scheduled = shop.key("later")
                .post(
                        "/payments",
                        Json.write(
                                Map.of("amount", "40", "pay_at", Instant.now().plusSeconds(600))));
        backUp();
        shop.post("/runs/" + scheduled.at("run_id") + "/cancel", "");
        jar.kill();
        copyBackupOver("-wal", "-shm");
        jar.relaunch().awaitReady();

        assertThat(boss.get("/restore").at("held")).isEqualTo("true");
        assertThat(stripe.charges()).hasSize(4);
    }

    @Test
    void aBackupBesideTheOldWriteAheadLogDoesNotStart() throws IOException {
        start();
        payFourTimes();
        jar.stop();
        jar.relaunch().awaitReady();
        backUp();
        IntStream.range(0, 20).forEach(index -> shop.key("more" + index).pay("5"));

        jar.kill();
        copyBackupOver();

        assertThat(jar.relaunch().awaitExit()).isNotZero();
        assertThat(jar.log()).contains("payments.db is damaged");
    }

    /** A copy from a template keeps its tables' internal numbers, as a second restore of one dump can. */
    @Test
    void aPostgresCopyWithTheSameTableNumbersIsRecognised() {
        String url = TestDatabases.newPostgresUrl();
        String name = url.replaceAll(".*/(\\w+)\\?.*", "$1");
        start("spring.datasource.url=" + url);
        jar.stop();
        JdbcClient.create(new DriverManagerDataSource(TestDatabases.newPostgresUrl()))
                .sql("create database " + name + "_copy template " + name)
                .update();

        jar.relaunch().awaitReady();
        assertThat(boss.get("/restore").at("held")).isEqualTo("false");
        payFourTimes();
        jar.kill();
        jar.relaunch("spring.datasource.url=" + url.replace(name, name + "_copy"), "payments.check-for-restore=false")
                .awaitReady();
        assertThat(boss.get("/restore").at("held")).isEqualTo("true");

        jar.kill();
        jar.relaunch("payments.check-for-restore=true").awaitReady();
        boss.post("/restore/release", "");
        assertThat(payFourTimes()).map(Response::summary).containsOnly("201 succeeded yes");
        assertThat(stripe.charges()).hasSize(4);
    }

    private void start(String... more) {
        jar = JarProcess.start(
                TestService.all(StripeFixture.settings(stripe), TestService.caller("admin", "admin"), more));
        shop = jar.client().as("shop-key");
        boss = jar.client().as("boss-key");
    }

    private List<Response> payFourTimes() {
        return IntStream.range(0, 4)
                .mapToObj(index -> shop.key("order" + index).pay("1" + index))
                .toList();
    }

    private void backUp() {
        JdbcClient.create(new DriverManagerDataSource("jdbc:sqlite:" + database("")))
                .sql("vacuum into ?")
                .param(jar.folder().resolve("backup.db").toString())
                .update();
    }

    private void copyBackupOver(String... deletedBeside) throws IOException {
        Files.copy(jar.folder().resolve("backup.db"), database(""), StandardCopyOption.REPLACE_EXISTING);
        for (String suffix : deletedBeside) {
            Files.delete(database(suffix));
        }
    }

    private Path database(String suffix) {
        return jar.folder().resolve("data/payments.db" + suffix);
    }
}
