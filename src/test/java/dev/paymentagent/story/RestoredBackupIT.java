package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.testing.JarProcess;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** A backup is restored after more money has moved, and the jar's {@code reconcile} command repairs the ledger. */
class RestoredBackupIT extends AbstractStripeTest {

    @Test
    void whatTheBackupLostComesBackWithItsKeysReferencesAndLimits() throws IOException {
        Response old = shop.key("old").pay("20");
        Response held = shop.key("held").pay("401");
        Path restored = backUp();
        Response invoice = payInvoice(shop.key("invoice"), "70");
        Response refund = refund(shop.key("refund"), invoice, "30");
        Response doomed = refund(shop.key("doomed"), old, "5");
        boss.post("/payments/" + idOf(held) + "/approve", "");

        JarProcess.Finished found = reconcile(restored);
        assertThat(differencesIn(found))
                .containsExactlyInAnyOrder(
                        "missing_here " + idOf(invoice),
                        "missing_here " + idOf(refund),
                        "missing_here " + idOf(doomed),
                        "not_paid_here " + idOf(held));
        assertThat(found.exitCode()).isEqualTo(1);

        JarProcess.Finished imported = reconcile(restored, "--import");
        assertThat(differencesIn(imported)).isEqualTo(differencesIn(found));
        assertThat(imported.exitCode()).as(imported.output()).isZero();

        stripe.fail(refunds().get(1).id(), "expired_or_canceled_card");
        JarProcess.Finished otherWay = reconcile(restored, "--import");
        assertThat(differencesIn(otherWay)).containsExactly("not_paid_there " + idOf(doomed));
        assertThat(otherWay.exitCode()).isEqualTo(1);

        startOwnService("payments.data-dir=" + restored);
        assertThat(boss.post("/restore/release", "").at("held")).isEqualTo("false");
        int sentBefore =
                sent(Endpoint.CREATE, Endpoint.CONFIRM, Endpoint.REFUND).size();
        assertReplays(payInvoice(shop.key("invoice"), "70"), invoice);
        assertReplays(refund(shop.key("refund"), invoice, "30"), refund);
        assertReplays(shop.key("held").pay("401"), held);
        assertThat(boss.post("/payments/" + idOf(held) + "/approve", "").summary())
                .isEqualTo("409 wrong_state yes");
        assertThat(payInvoice(withNewKey(), "7").summary()).isEqualTo("409 duplicate_reference no");
        assertThat(refund(withNewKey(), invoice, "40.01").summary()).isEqualTo("403 policy_denied no");
        assertThat(withNewKey().pay("9.01").summary()).isEqualTo("403 policy_denied no");
        assertThat(sent(Endpoint.CREATE, Endpoint.CONFIRM, Endpoint.REFUND)).hasSize(sentBefore);

        assertThat(withNewKey().pay("9").summary()).isEqualTo("201 succeeded yes");
        assertThat(charged()).containsExactly(2000L, 7000L, 40_100L, 900L);
        // The command ran on the real clock.
        service.pass(Duration.between(clock.instant(), Instant.now()).abs());
        assertThat(now(doomed).at("status")).isEqualTo("declined");
        assertThat(refunded()).containsExactly(3000L);
    }

    private Path backUp() throws IOException {
        Path folder = Files.createTempDirectory(service.folder(), "restored");
        service.backUpTo(folder.resolve("payments.db"));
        return folder;
    }

    private JarProcess.Finished reconcile(Path data, String... options) {
        String today = LocalDate.ofInstant(clock.instant(), ZoneOffset.UTC).toString();
        return StripeFixture.reconcile(
                stripe, data, TestService.all(new String[] {"--from", today, "--to", today}, options));
    }

    private static List<String> differencesIn(JarProcess.Finished command) {
        return Pattern.compile("(?m)^([a-z_]+) +(pay_\\w+)")
                .matcher(command.output())
                .results()
                .map(line -> line.group(1) + " " + line.group(2))
                .toList();
    }

    private static void assertReplays(Response again, Response first) {
        assertThat(again.summary()).isEqualTo("201 succeeded yes");
        assertThat(again.header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(idOf(again)).isEqualTo(idOf(first));
    }
}
