package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.simple.JdbcClient;

/** A payment's document is kept for its approver and its auditor. {@link PostgresStoriesIT} repeats these. */
class EvidenceTest extends AbstractBankTest {
    private static final String PAGE =
            "<html><body><script>alert(1)</script><p>Nord GmbH</p><p>Invoice no. A-7</p><p>Total due EUR 119.00</p></body></html>";

    @Test
    void itIsServedAsItWasSentSoThatItCannotRunAndOnlyToThoseWhoSeeThePayment() {
        String path = "/payments/" + billing.choose(send(PAGE), 0).at("id") + "/document";
        Client helper = addCaller("helper", "'refunds_for': ['billing']");

        Response file = finance.get(path);

        assertThat(file.body()).isEqualTo(PAGE);
        assertThat(file.header("Content-Type")).isEqualTo("application/octet-stream");
        assertThat(file.header("Content-Disposition")).startsWith("attachment");
        assertThat(file.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(file.header("Content-Security-Policy")).contains("sandbox");
        assertThat(billing.get(path + "/text").at("text"))
                .contains("Total due EUR 119.00")
                .doesNotContain("script");
        assertThat(Stream.of(support, helper).map(other -> other.get(path).status()))
                .containsOnly(404);
    }

    @Test
    void itLastsAsLongAsItsRunAndOneWithNoPaymentIsSoonDeleted() {
        Response payment = billing.choose(send(PAGE), 0);
        send(PAGE.replace("A-7", "A-8"));

        service.pass(Duration.ofDays(3));
        assertThat(kept()).isEqualTo(1);
        service.pass(Duration.ofDays(100));
        assertThat(kept()).as("its payment is still open").isEqualTo(1);
        oncall.post("/payments/" + payment.at("id") + "/reject", "");
        service.pass(Duration.ZERO);

        assertThat(kept()).isZero();
        assertThat(oncall.get("/payments/" + payment.at("id") + "/document").at("detail"))
                .contains("older than the retention");
    }

    @Test
    void aDocumentThatGivesACardNumberIsNotKept() {
        assertThat(send(PAGE.replace("</body>", "<p>Card 4242 4242 4242 4242</p></body>"))
                        .status())
                .isEqualTo(422);

        assertThat(kept()).isZero();
    }

    private Response send(String text) {
        return billing.post("/payments", Json.write(Map.of("document", Map.of("text", text))));
    }

    private int kept() {
        return service.bean(JdbcClient.class)
                .sql("select count(*) from documents")
                .query(Integer.class)
                .single();
    }
}
