package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.testing.Response;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Keys and fingerprints outlive a release, in the database and in Stripe's metadata. If one changed, a client's retry would
 * pay again or be refused. The expected values are those that release 0.1.0 sent for these requests.
 */
class StripeMetadataTest extends AbstractStripeTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"amount":5,"payee":"zoe","reference":"INV-7"}                     | bbeecf0f30c9b7ed
            {"amount":"5.5","currency":"eur","payee":"ZOË  NG"}                | e9286cd34e9e6306
            {"amount":500,"currency":"GBP"}                                    | b08b26f690ec05e8
            {"instruction":"Pay $5"}                                           | 18d425e9bd6f5315
            {"amount":5,"customer":"cus_shop","payment_method":"pm_shop"}      | 2c786e55b708252d
            """)
    void aRequestHasTheFingerprintThatItAlwaysHad(String body, String fingerprint) {
        boss.put("/payees/zoe", "{\"name\":\"Zoë Ng\",\"account\":\"acct_1\"}");
        model.then(Reply.pay("5", "USD"));

        shop.key("order-1").post("/payments", body);

        assertThat(intents().get(0).metadata().get("request_sha256")).startsWith(fingerprint);
    }

    @Test
    void theMetadataKeepsItsNamesAndHashes() {
        boss.put("/payees/zoe", "{\"name\":\"Zoë Ng\",\"account\":\"acct_1\"}");

        Response charge =
                shop.key("order-1").post("/payments", "{\"amount\":5,\"payee\":\"zoe\",\"reference\":\"INV-7\"}");
        refund(shop.key("back-1"), charge, "2.50");

        Map<String, String> metadata = intents().get(0).metadata();
        assertThat(metadata)
                .containsOnlyKeys(
                        "payment_agent_id",
                        "installation",
                        "caller_aes",
                        "reference_aes",
                        "run_id",
                        "caller_sha256",
                        "decided_by",
                        "payee",
                        "reference_sha256",
                        "key_sha256",
                        "request_sha256");
        assertThat(metadata.toString()).doesNotContain("INV-7", "shop");
        assertThat(metadata.get("key_sha256")).startsWith("e2b81fda185bc2e8");
        assertThat(metadata.get("caller_sha256")).startsWith("8d9001d32c6a703d");
        assertThat(metadata.get("reference_sha256")).startsWith("98e38575657c5be2");
        assertThat(refunds().get(0).metadata())
                .containsEntry("refund_of", idOf(charge))
                .containsEntry("request_sha256", Sha256.of("[\"refund\",\"" + idOf(charge) + "\",\"2.5\",null]"));
    }
}
