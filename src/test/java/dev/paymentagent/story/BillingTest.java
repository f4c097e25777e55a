package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.provider.stripe.Endpoint;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Charging a customer's default payment method. */
class BillingTest extends AbstractShopTest {

    @Test
    void anIdOrAnAddressChargesTheDefaultMethodWithTheCallersMetadata() {
        Response byId =
                post("/payments", "'amount': 20, 'customer': '%s', 'metadata': {'shop_order': '%s'}", jane, order);
        post("/payments", "'amount': 21, 'customer': '%s'", addressOf(jane));
        post("/workflows", "'steps': [{'id': 'a', 'amount': 22, 'customer': '%s'}]", jane);
        service.bean(WorkflowRunner.class).runOnce();

        assertThat(charged()).containsExactly(2000L, 2100L, 2200L);
        assertThat(sent(Endpoint.CREATE))
                .allSatisfy(request -> assertThat(request.params())
                        .containsEntry("customer", jane)
                        .containsEntry("payment_method", "pm_jane"));
        assertThat(intents().get(0).metadata())
                .containsEntry("shop_order", order)
                .containsEntry("payment_agent_id", byId.at("id"));
        assertThat(desk.get("/charges?order=" + order).at("data/0/payment_id")).isEqualTo(byId.at("id"));
    }

    @Test
    void theMethodIsFrozenWhenItIsShownOrHeldAndARepeatIsTheSamePayment() {
        Response shown = post("/payments/preview", "'amount': 20, 'customer': '%s'", jane);
        String large = Json.write(Map.of("amount", "450", "customer", jane));
        Response held = desk.key("k").post("/payments", large);
        stripe.putCustomer(jane, "Jane Doe", addressOf(jane), "pm_new");

        desk.choose(shown, 0);
        boss.post("/payments/" + held.at("id") + "/approve", "{}");

        assertThat(shown.at("choices/0/customer_name")).isEqualTo("Jane Doe");
        assertThat(sent(Endpoint.CREATE))
                .extracting(request -> request.params().get("payment_method"))
                .containsExactly("pm_jane", "pm_jane");
        assertThat(desk.key("k").post("/payments", large).at("id")).isEqualTo(held.at("id"));
        assertThat(desk.key("k").post("/payments", large.replace(jane, sam)).at("code"))
                .isEqualTo("idempotency_key_reused");
    }

    @Test
    void aLostRowIsRebuiltWithItsMetadataAndItsOrder() {
        post(
                "/payments",
                "'amount': 20, 'customer': '%s', 'memo': 'March', 'metadata': {'shop_order': '%s', 'a': 'b'}",
                jane,
                order);
        ProviderEntry entry = service.bean(PaymentTool.class)
                .findCharge(intents().get(0).id())
                .orElseThrow()
                .entry();

        PaymentTerms rebuilt = service.bean(ProviderTags.class).termsOf(entry).orElseThrow();

        assertThat(rebuilt.options().metadata()).isEqualTo(Map.of("shop_order", order, "a", "b"));
        assertThat(rebuilt.labels().order()).isEqualTo(order);
    }

    @Test
    void aSharedAddressIsAQuestionEvenIfOnlyOneCustomerCanPay() {
        stripe.putCustomer(sam, "Sam Roe", addressOf(jane), "pm_sam");
        Response asked = post("/payments", "'amount': 20, 'customer': '%s'", addressOf(jane));

        assertThat(asked.missing()).containsExactly("customer");
        assertThat(Stream.of(asked.at("choices/0/customer_name"), asked.at("choices/1/customer_name")))
                .containsExactly("Jane Doe", "Sam Roe");
        assertThat(desk.answer(asked, "yes").status()).isEqualTo(422);
        assertThat(desk.answer(asked, sam).at("customer")).isEqualTo(sam);
        assertThat(sent(Endpoint.CREATE))
                .extracting(request -> request.params().get("payment_method"))
                .containsExactly("pm_sam");

        stripe.putCustomer(sam, "Sam Roe", addressOf(jane), null);
        assertThat(post("/payments", "'amount': 30, 'customer': '%s'", addressOf(jane))
                        .missing())
                .containsExactly("customer");
        assertThat(post("/workflows", "'steps': [{'id': 'a', 'amount': 22, 'customer': '%s'}]", addressOf(jane))
                        .at("detail"))
                .contains("several customers");
    }

    @Test
    void whatCannotBeBilledIsRefusedWithItsCause() {
        Map<String, String> causes = Map.of(
                "'customer': 'cus_nobody'",
                "names nobody",
                "'customer': 'nobody@example.com'",
                "names nobody",
                "'customer': '" + addCustomer("No Card", null) + "'",
                "default payment method",
                "'customer': '" + jane + "', 'invoice_number': 'in_1MtHbELkdIwHu7ixl4OzzPMv'",
                "would stay open and be collected again",
                "'customer': '" + jane + "', 'metadata': {'payment_agent_id': 'x'}",
                "uses itself",
                "'customer': '" + jane + "', 'metadata': {'a][b': 'x'}",
                "no square brackets",
                "'customer': '" + jane + "', 'metadata': {'card': '4242 4242 4242 4242'}",
                "card number");

        causes.forEach((fields, cause) -> assertThat(post("/payments", "'amount': 20, " + fields))
                .extracting(Response::status, reply -> reply.at("detail").contains(cause))
                .as(fields)
                .containsExactly(400, true));
        assertThat(withNewKey()
                        .post("/payments", Json.write(Map.of("amount", "5", "customer", jane)))
                        .status())
                .isEqualTo(403);
        assertThat(sent(Endpoint.CREATE)).isEmpty();
    }
}
