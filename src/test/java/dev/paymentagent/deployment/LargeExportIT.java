package dev.paymentagent.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.ledger.PaymentHistoryFixture;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.JarProcess;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An export streams, so it fits a small heap, and a client that stops reading holds nothing up. */
class LargeExportIT {

    private static final int ROWS = Integer.getInteger("export.rows", 300_000);

    @Test
    void paymentsAreExportedFrom256MegabytesWhilePaymentsGoOn() throws Exception {
        try (JarProcess jar = JarProcess.start(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"))) {
            jar.stop();
            try (Connection database = DriverManager.getConnection(
                    "jdbc:sqlite:" + jar.folder().resolve("data/payments.db") + "?cache_size=-400000")) {
                PaymentHistoryFixture.fill(database, ROWS);
            }
            Client client = jar.relaunch().awaitReady().client();

            long lines = 0;
            try (BufferedReader file = new BufferedReader(new InputStreamReader(
                    URI.create(client.baseUrl() + "/reports/payments.csv")
                            .toURL()
                            .openStream(),
                    StandardCharsets.UTF_8))) {
                while (file.readLine() != null) {
                    if (lines++ % (ROWS / 20) == 0) {
                        assertThat(client.pay("1").summary()).isEqualTo("201 succeeded yes");
                    }
                }
            }

            assertThat(lines).isEqualTo(ROWS + 1);
        }
    }
}
