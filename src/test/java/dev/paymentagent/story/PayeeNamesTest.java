package dev.paymentagent.story;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PayeeNamesTest extends AbstractCallersTest {

    private static final List<String> PARTS = List.of(
            ("Acme Zoë Ng for to and the of Inc. (UK) S.A. ! ? & - , ' 24 7 3M Daily Refund Not Pay Now Friday Euro Dollar $ % "
                            + "Card Savings Invoice If Back Half Every USD Me from Tomorrow Or Five Ltd o'Neil a@b.io 山田")
                    .split(" "));

    @Test
    void anyNameThatIsSavedCanBePaidByThatNameOrSavingItSaysWhyNot() {
        Random random = new Random(1);
        int payable = 0;
        for (int round = 0; round < 150; round++) {
            String name = random.ints(1 + random.nextInt(4), 0, PARTS.size())
                    .mapToObj(PARTS::get)
                    .collect(joining(" "));
            Response saved = oncall.put("/payees/p1", Json.write(Map.of("name", name, "account", "acct_1")));
            if (saved.status() != 200 || saved.json().has("warnings")) {
                assertThat(saved.at(saved.status() == 200 ? "warnings/0" : "detail"))
                        .as(name)
                        .containsAnyOf("because", "must hold a letter");
                continue;
            }
            payable++;
            for (String order : List.of("Pay $3.50 to " + name, "Send " + name + " $3.50")) {
                Response reply = billing.say(order);
                assertThat(reply.at("payee") + " " + reply.at("amount") + " " + reply.at("currency"))
                        .as("%s: %s", order, reply.body())
                        .isEqualTo("p1 3.50 USD");
            }
        }
        assertThat(payable).isGreaterThan(115);
    }

    @Test
    void theLongerOfTwoNamesIsPaidAndTheReplyNamesIt() {
        addPayee("amazon", "Amazon");
        addPayee("afb", "Amazon for Business");

        Response reply = billing.say("Pay $80 to Amazon for Business");

        assertThat(reply.at("destination")).isEqualTo("acct_afb");
        assertThat(reply.at("payee_name")).isEqualTo("Amazon for Business");
        assertThat(reply.at("message")).contains("to Amazon for Business (afb)");
        assertThat(billing.say("Pay $80 to Amazon for Business's account").at("code"))
                .isEqualTo("needs_clarification");
        assertThat(billing.preview("Pay $80 to Amazon").at("payee_name")).isEqualTo("Amazon");
    }

    @Test
    void idsThatDifferOnlyInCaseCollideAndASharedNameIsWarnedOf() {
        addPayee("dana", "Dana Lee", "Dee");

        Response other = oncall.put("/payees/DANA", "{\"name\":\"Dana Ng\",\"account\":\"acct_2\"}");
        Response shared = oncall.put("/payees/dee2", "{\"name\":\"Dee\",\"account\":\"acct_3\"}");

        assertThat(other.summary()).isEqualTo("409 wrong_state no");
        assertThat(oncall.get("/payees/DANA").status()).isEqualTo(404);
        assertThat(shared.at("warnings/0")).contains("also names Dana Lee (dana)");
    }
}
