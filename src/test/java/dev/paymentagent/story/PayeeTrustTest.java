package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.test.context.TestPropertySource;

@TestPropertySource(properties = "payments.payees.cooling-off=PT24H")
class PayeeTrustTest extends AbstractControlsTest {

    private static final String NEW_ACCOUNT = json("{'name': 'Acme', 'account': 'acct_other'}");

    @Test
    void paymentsToANewOrChangedAccountAreHeldUntilItHasCooledOff() {
        Response held = billing.say("Pay Acme $5");
        assertThat(held.at("breakers/0/name")).isEqualTo("policy:cooling_off");
        assertThat(billing.preview("Pay Acme $6").at("decision")).isEqualTo("hold");
        assertReplays(held);
        assertThat(approve(finance, held).status()).isEqualTo(201);

        service.pass(Duration.ofHours(24));
        addPayee("acme", "Acme Ltd");
        Response paid = pay(billing, "'amount': 7, 'payee': 'acme'");
        assertThat(oncall.put("/payees/acme", NEW_ACCOUNT).at("cooling_off_until"))
                .isEqualTo(service.clock.instant().plus(Duration.ofHours(24)).toString());
        delete(oncall, "/payees/dana");
        addPayee("dana", "Dana");

        assertThat(billing.say("Pay Acme $8").status()).isEqualTo(202);
        assertThat(billing.say("Pay Dana $9").status()).isEqualTo(202);
        assertThat(refund(billing, paid, "1").status()).isEqualTo(201);
        assertThat(charged()).containsExactly("5.00", "7.00");
    }

    @Test
    void aPayeesHistoryOutlivesIt() {
        oncall.put("/payees/acme?reason=Their+letter", NEW_ACCOUNT);
        oncall.put("/payees/acme", NEW_ACCOUNT);
        delete(oncall, "/payees/acme");

        Response history = finance.get("/payees/acme/history");

        assertThat(each(history, "action")).containsExactly("deleted", "updated", "created");
        assertThat(Stream.of("actor", "reason", "before/account", "after/account")
                        .map(field -> history.at("data/1/" + field)))
                .containsExactly("oncall", "Their letter", "acct_acme", "acct_other");
        assertThat(finance.get("/payees/nobody/history").status()).isEqualTo(404);
    }

    @Test
    void ofRacingConditionalEditsOneWins() {
        Client editor = oncall.with("If-Match", oncall.get("/payees/acme").header("ETag"));

        List<Response> edits = Race.of(
                6, runner -> editor.put("/payees/acme", json("{'name': 'Acme', 'account': 'acct_%d'}", runner)));

        assertThat(edits).extracting(Response::status).containsExactlyInAnyOrder(200, 412, 412, 412, 412, 412);
        Response now = oncall.get("/payees/acme");
        assertThat(edits)
                .filteredOn(edit -> edit.status() == 200)
                .extracting(edit -> edit.header("ETag"))
                .containsExactly(now.header("ETag"));
        assertThat(delete(editor, "/payees/acme").at("code")).isEqualTo("precondition_failed");
        assertThat(editor.put("/payees/absent", NEW_ACCOUNT).status()).isEqualTo(412);
        assertThat(oncall.with("If-None-Match", "*")
                        .put("/payees/acme", NEW_ACCOUNT)
                        .status())
                .isEqualTo(412);
        assertThat(oncall.with("If-Match", now.header("ETag").replace("\"", ""))
                        .put("/payees/acme", NEW_ACCOUNT)
                        .status())
                .isEqualTo(200);
    }

    @Test
    void theDirectoryPagesAndSearchesOnlyWhenAskedTo() {
        IntStream.range(10, 35).forEach(n -> addPayee("shop" + n, "Café " + n));

        assertThat(billing.get("/payees?unknown=1").status()).isEqualTo(400);
        assertThat(each(billing.get("/payees"), "id")).hasSize(27);
        assertThat(each(billing.get("/payees?q=CAFE+2"), "id")).hasSize(10);
        assertThat(each(billing.get("/payees?q=%25"), "id")).isEmpty();
        Response first = billing.get("/payees?limit=2");
        assertThat(each(first, "id")).containsExactly("acme", "dana");
        assertThat(each(billing.get("/payees?limit=2&cursor=" + first.at("next_cursor")), "id"))
                .containsExactly("shop10", "shop11");
    }
}
