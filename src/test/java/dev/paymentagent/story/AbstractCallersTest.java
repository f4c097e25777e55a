package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.testing.AbstractServiceTest;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.TestService;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** The service with the rules reader, the sandbox and a caller in each role. {@link PostgresStoriesIT} repeats these. */
abstract class AbstractCallersTest extends AbstractServiceTest {

    Client billing;
    Client shop;
    Client finance;
    Client oncall;

    @DynamicPropertySource
    static void callers(DynamicPropertyRegistry registry) {
        register(registry, settings());
    }

    @BeforeEach
    void connect() {
        billing = service.client().as("billing-key");
        shop = service.client().as("shop-key");
        finance = service.client().as("finance-key");
        oncall = service.client().as("oncall-key");
    }

    long charges() {
        return service.sandbox().status().charges();
    }

    void addPayee(String id, String name, String... aliases) {
        String entry = Json.write(Map.of("name", name, "aliases", aliases, "account", "acct_" + id));
        assertThat(oncall.put("/payees/" + id, entry).status()).isEqualTo(200);
    }

    static String[] settings(String... more) {
        return TestService.all(
                more,
                TestService.caller("billing", "client"),
                TestService.caller("finance", "client,approver"),
                TestService.caller("oncall", "operator"),
                new String[] {
                    "payments.callers.shop.key-sha256=" + Sha256.of("shop-key") + "," + Sha256.of("shop-next-key"),
                    "payments.callers.billing.name-payer=true",
                    "payments.callers.shop.duplicate-window=PT0S",
                    "payments.callers.shop.customer=cus_shop",
                    "payments.callers.shop.payment-method=pm_shop",
                    "payments.callers.shop.limits.usd.per-day=100",
                    "payments.callers.shop.limits.usd.approval-above=60"
                });
    }
}
