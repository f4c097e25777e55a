package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.testing.TestService;
import dev.paymentagent.workflow.WorkflowRunner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What was waiting in a backup may have been stopped since, so a restored database holds it. */
class RestoreHoldTest {

    private static final String WORKFLOW = "{\"steps\": [{\"id\": \"a\", \"amount\": \"3\"}]}";

    @Test
    void waitingWorkIsHeldAcrossRestartsUntilAnOperatorReleasesIt(@TempDir Path restored) throws IOException {
        try (TestService service = new TestService()) {
            String payAt = service.clock.instant().plusSeconds(60).toString();
            service.client().post("/payments", Json.write(Map.of("amount", "40", "pay_at", payAt)));
            String approval = "/payments/" + service.client().pay("2000").at("id") + "/approve";
            String rejection = "/payments/" + service.client().pay("3000").at("id") + "/reject";
            service.client().post("/workflows", WORKFLOW);
            service.restart();
            assertThat(service.client().get("/restore").at("held")).isEqualTo("false");
            service.backUpTo(restored.resolve("payments.db"));

            service.restart("payments.data-dir=" + restored);
            service.restart();

            work(service);
            assertThat(service.client().post(approval, "{}").summary()).isEqualTo("409 wrong_state no");
            assertThat(service.sandbox().status().calls()).isZero();
            assertThat(service.client().post(rejection, "{}").at("cause")).isEqualTo("rejected");
            assertThat(service.client().pay("5").summary()).isEqualTo("503 restoring unknown");

            assertThat(service.client()
                            .post("/restore/release?reason=Checked", "")
                            .at("held"))
                    .isEqualTo("false");

            work(service);
            assertThat(service.client().post(approval, "{}").at("status")).isEqualTo("succeeded");
            assertThat(service.sandbox().status().charges()).isEqualTo(3);
            assertThat(service.client().get("/audit?subject_type=restore").at("data/0/reason"))
                    .isEqualTo("Checked");
        }
    }

    @Test
    void aBackupThatIsCopiedOverTheStoppedDatabaseIsRecognised(@TempDir Path data) throws IOException {
        try (TestService service = new TestService("payments.data-dir=" + data)) {
            service.backUpTo(data.resolve("backup.db"));
        }
        Files.move(data.resolve("backup.db"), data.resolve("payments.db"), StandardCopyOption.REPLACE_EXISTING);

        try (TestService service = new TestService("payments.data-dir=" + data)) {
            assertThat(service.client().get("/restore").at("held")).isEqualTo("true");
            service.client().post("/restore/release", "");
            service.restart("payments.restored=true");
            assertThat(service.client().get("/restore").at("held")).isEqualTo("true");
        }
    }

    private static void work(TestService service) {
        service.pass(Duration.ofMinutes(2));
        service.bean(WorkflowRunner.class).runOnce();
    }
}
