package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PayeesTest extends AbstractCallersTest {

    @ParameterizedTest
    @ValueSource(strings = {"Pay José $50", "pay jose $50", "Send $50 to JOSÉ RUIZ", "Pay Pepe fifty dollars"})
    void anyNameOfAnEntryPaysIt(String instruction) {
        addPayee("jr", "José Ruiz", "José", "Pepe");

        Response paid = billing.say(instruction);

        assertThat(paid.at("payee") + " " + paid.at("destination") + " " + paid.at("decided_by"))
                .isEqualTo("jr acct_jr rules");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pay Dana $50",
                "Pay Sam $50",
                "Send $50 to account 2145",
                "Pay $50 from my checking",
                "pay $50 for dana lee"
            })
    void aDestinationOrSourceThatWeCannotHonourKeepsItsOrderAndIsAskedAbout(String instruction) {
        addPayee("lee", "Dana Lee", "Dana");
        addPayee("wu", "Dana Wu", "Dana");

        Response preview = billing.preview(instruction);

        assertThat(preview.at("decision") + " " + preview.at("order/amount")).isEqualTo("clarify 50.00");
        assertThat(billing.say(instruction).summary()).isEqualTo("422 needs_clarification no");
        assertThat(service.sandbox().status().calls()).isZero();
    }

    @Test
    void aDeletedEntryIsNoLongerPaid() {
        addPayee("dana", "Dana Lee");
        assertThat(billing.get("/payees").at("data/0/name")).isEqualTo("Dana Lee");

        assertThat(oncall.send("DELETE", "/payees/dana", new byte[0]).status()).isEqualTo(204);

        assertThat(billing.post("/payments", "{\"amount\":5,\"payee\":\"dana\"}")
                        .at("code"))
                .isEqualTo("needs_clarification");
        assertThat(billing.get("/payees/dana").status()).isEqualTo(404);
    }

    @Test
    void namesAreTextToTheDatabase() {
        addPayee("odd", "100% O'Neil_\\", "x'); drop table payees; --");

        assertThat(billing.say("Pay $5").at("status")).isEqualTo("succeeded");
        assertThat(billing.post("/payments", Json.write(Map.of("amount", "5", "payee", "100% o'neil_\\")))
                        .at("payee"))
                .isEqualTo("odd");
    }

    @Test
    void aQuestionIsAnsweredFromTheLedger() {
        addPayee("dana", "Dana Lee", "Dana");
        String id = billing.say("Pay Dana $30").at("id");
        billing.pay("5");

        Response answer = billing.say("Did I pay Dana?");

        assertThat(answer.summary()).isEqualTo("200 answered no");
        assertThat(answer.json().path("payments").findValuesAsString("id")).containsExactly(id);
        assertThat(shop.say("Did I pay Dana?").at("message")).isEqualTo("No payment matches.");
    }

    @Test
    void aPayeeThatIsGoneOrHasAnotherAccountIsNotPaid() {
        Consumer<String> setAccount =
                account -> oncall.put("/payees/dana", Json.write(Map.of("name", "Dana", "account", account)));
        setAccount.accept("acct_1");
        String approve = "/payments/"
                + billing.post("/payments", "{\"amount\":2000,\"payee\":\"dana\"}")
                        .at("id") + "/approve";

        setAccount.accept("acct_2");
        assertThat(finance.post(approve, "").at("detail")).contains("account of Dana (dana) has changed");
        oncall.send("DELETE", "/payees/dana", new byte[0]);
        assertThat(finance.post(approve, "").at("detail")).contains("has been removed");
        setAccount.accept("acct_1");
        assertThat(service.sandbox().status().calls()).isZero();

        assertThat(finance.post(approve, "").summary()).isEqualTo("201 succeeded yes");
    }
}
