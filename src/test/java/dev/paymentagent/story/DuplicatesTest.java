package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxMode;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.Response;
import dev.paymentagent.workflow.WorkflowRunner;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DuplicatesTest extends AbstractControlsTest {

    private static final String ORDER = "Pay Acme $48 for hosting";
    private static final String HELD = "202 awaiting_approval no";
    private static final String PAID = "201 succeeded yes";
    private static final String COPY = "409 duplicate_payment no";

    @Test
    void tenCopiesUnderFreshKeysPayOnceAndAskAPersonOnce() {
        List<Response> replies = IntStream.range(0, 10)
                .mapToObj(copy -> careful.key("k" + copy).say(ORDER))
                .toList();

        assertThat(replies.subList(0, 2)).extracting(Response::summary).containsExactly(PAID, HELD);
        assertThat(replies.subList(2, 10)).extracting(Response::summary).containsOnly(COPY);
        assertThat(replies.get(0).at("similar_to")).isNull();
        assertThat(replies.get(1).at("similar_to")).isEqualTo(replies.get(0).at("id"));
        assertThat(replies.get(2).at("similar_to")).isEqualTo(replies.get(1).at("id"));
        assertThat(careful.key("k0").say(ORDER).summary()).isEqualTo(PAID);
        assertThat(charged()).containsExactly("48.00");
        replies.subList(0, 3).forEach(this::assertReplays);

        finance.post("/payments/" + replies.get(1).at("id") + "/approve", "");
        assertThat(charged()).containsExactly("48.00", "48.00");
        assertThat(careful.key("k2").say(ORDER).summary()).isEqualTo(HELD);
    }

    @Test
    void soDoRacingCopies() {
        List<Response> replies = Race.of(12, copy -> careful.key("k" + copy).say(ORDER));

        assertThat(replies)
                .extracting(Response::summary)
                .containsOnlyOnce(PAID, HELD)
                .containsOnly(PAID, HELD, COPY);
        assertThat(charged()).containsExactly("48.00");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'currency': 'USD'                       | 'reference': 'A'                         | true
            'reference': 'A'                        | 'currency': 'USD'                        | true
            'reference': 'A'                        | 'reference': 'A'                         | true
            'reference': 'A'                        | 'invoice_number': 'B'                    | true
            'reference': 'A', 'invoice_number': 'A' | 'reference': 'A'                         | true
            'memo': 'A'                             | 'memo': 'B'                              | true
            'reference': 'A'                        | 'reference': 'B'                         | false
            'invoice_number': 'A'                   | 'invoice_number': 'B'                    | false
            'reference': 'A', 'invoice_number': 'A' | 'reference': 'A', 'invoice_number': 'B'  | false
            'currency': 'USD'                       | 'currency': 'EUR'                        | false
            'payee': 'acme'                         | 'payee': 'dana'                          | false
            'currency': 'USD'                       | 'customer': 'c', 'payment_method': 'p'   | false
            """)
    void whatMakesAnotherCallersPaymentSimilar(String first, String second, boolean similar) {
        pay(billing, "'amount': 48, " + first);

        assertThat(pay(careful, "'amount': '48.00', " + second).summary()).isEqualTo(similar ? HELD : PAID);
    }

    @Test
    void anUnpaidOrOldPaymentIsNotSimilar() {
        service.sandbox().switchTo(SandboxMode.DECLINE);
        careful.say(ORDER);
        service.sandbox().switchTo(SandboxMode.UP);
        assertThat(careful.say(ORDER).summary()).isEqualTo(PAID);

        service.pass(Duration.ofHours(24).minusMillis(1));
        assertThat(careful.preview(ORDER).at("decision")).isEqualTo("hold");
        service.pass(Duration.ofMillis(1));
        assertThat(careful.say(ORDER).summary()).isEqualTo(PAID);
    }

    @Test
    void aRepeatedRefundIsHeldToo() {
        String refunds = "/payments/" + careful.pay("10").at("id") + "/refunds";

        assertThat(careful.post(refunds, json("{'amount': 4}")).summary()).isEqualTo(PAID);
        assertThat(careful.post(refunds, json("{'amount': 4}")).summary()).isEqualTo(HELD);
        assertThat(paid(PaymentKind.REFUND)).containsExactly("4.00");
    }

    @Test
    void withNoWindowACopyIsPaidAndPointedOut() {
        String first = billing.say(ORDER).at("id");

        Response preview = billing.preview(ORDER);
        Response second = billing.say(ORDER);

        assertThat(List.of(preview.at("decision"), preview.at("similar_to"))).containsExactly("pay", first);
        assertThat(List.of(second.summary(), second.at("similar_to"))).containsExactly(PAID, first);
    }

    @ParameterizedTest
    @ValueSource(strings = {"INV-2207", "inv 2207", "Inv.#2207", "INV–2207", "ＩＮＶ２２０７", "INV\u00a02207\u200b"})
    void anInvoiceIsPaidOnceForEachPayeeHoweverItIsTyped(String typed) {
        Response first = pay(billing, "'amount': 48, 'payee': 'acme', 'invoice_number': 'INV-2207'");
        service.pass(Duration.ofDays(400));

        Response again = pay(support, "'instruction': 'Pay Acme $48', 'invoice_number': '%s'", typed);

        assertThat(again.summary()).isEqualTo("409 duplicate_invoice no");
        assertThat(again.body()).doesNotContain(first.at("id"));
        assertThat(pay(billing, "'amount': 48, 'payee': 'acme', 'invoice_number': '%s'", typed)
                        .at("payment_id"))
                .isEqualTo(first.at("id"));
        assertThat(pay(support, "'amount': 7, 'payee': 'dana', 'invoice_number': '%s'", typed)
                        .summary())
                .isEqualTo(PAID);
        assertThat(charged()).containsExactlyInAnyOrder("48.00", "7.00");
    }

    @Test
    void anInvoiceNumberInAnInstructionOrAnAnswerCounts() {
        List<Response> replies = IntStream.range(0, 10)
                .mapToObj(copy -> billing.key("k" + copy).say("Pay Acme $48 for invoice INV-2207"))
                .toList();

        assertThat(replies.get(0).at("invoice_number")).isEqualTo("INV-2207");
        assertThat(replies.subList(1, 10)).extracting(Response::summary).containsOnly("409 duplicate_invoice no");
        assertThat(billing.answer(billing.say("Pay Acme for invoice INV-2207"), "49")
                        .at("code"))
                .isEqualTo("duplicate_invoice");
        assertThat(billing.answer(billing.say("Pay Acme"), "$50 for invoice inv-2207")
                        .at("code"))
                .isEqualTo("duplicate_invoice");
        assertThat(charged()).containsExactly("48.00");
    }

    @ParameterizedTest
    @CsvSource({
        "2026-11-1, 48, 0, separators",
        "2026111, 48, 0, separators",
        "INV 2026-01-11, 48, 0, same digits",
        "2026-1-11, 50, 400, another year"
    })
    void aNumberThatMayBeAnotherInvoiceIsHeld(String number, int amount, int daysLater, String reason) {
        pay(billing, "'amount': 48, 'payee': 'acme', 'invoice_number': '2026-1-11'");
        service.pass(Duration.ofDays(daysLater));
        String fields = json("'amount': %s, 'payee': 'acme', 'invoice_number': '%s'", amount, number);

        Response held = pay(billing, fields);

        assertThat(held.at("hold/reason")).contains(reason);
        assertThat(pay(billing, fields).at("code")).isEqualTo("duplicate_invoice");
        assertThat(charged()).containsExactly("48.00");
        approve(finance, held);
        assertThat(charged()).containsExactly("48.00", amount + ".00");
    }

    @Test
    void aHeldPaymentKeepsItsInvoiceUntilItIsRejected() {
        Response held = pay(billing, "'amount': 4800, 'invoice_number': '7'");
        assertThat(pay(billing, "'amount': 48, 'invoice_number': '7'").at("code"))
                .isEqualTo("duplicate_invoice");

        finance.post("/payments/" + held.at("id") + "/reject", "");

        assertThat(pay(billing, "'amount': 48, 'invoice_number': '7'").at("invoice_number"))
                .isEqualTo("7");
        assertThat(charged()).containsExactly("48.00");
    }

    @Test
    void racingPaymentsOfOneInvoicePayOnce() {
        Race.of(
                12,
                runner -> pay(runner % 2 == 0 ? billing : support, "'amount': %d, 'invoice_number': '7'", runner + 1));

        assertThat(charged()).hasSize(1);
    }

    @Test
    void anInvoiceNumberIsPartOfWhatAKeyStandsForAndMustSaySomething() {
        pay(billing.key("k"), "'amount': 5, 'invoice_number': '1'");

        assertThat(pay(billing.key("k"), "'amount': 5, 'invoice_number': '2'").at("code"))
                .isEqualTo("idempotency_key_reused");
        assertThat(pay(billing, "'amount': 5, 'invoice_number': '--'").at("detail"))
                .isEqualTo("invoice_number must hold a letter or a digit");
    }

    @Test
    void aWaitingCopyStopsMoreCopiesEvenIfANewerPaymentIsSimilar() {
        careful.pay("48");
        Response copy = careful.pay("48");
        billing.pay("48");

        assertThat(careful.pay("48").at("similar_to")).isEqualTo(copy.at("id"));
        assertThat(careful.pay("48").summary()).isEqualTo("409 duplicate_payment no");
        assertThat(charged()).hasSize(2);
    }

    @Test
    void aHeldPaymentIsSimilarWhileItWaitsAndForAWindowAfterItsApproval() {
        Client agent = addCaller("agent", USD_LIMITS + ", 'duplicate_window': 'PT1H'");
        putBudget("review", "'window': 'day', 'max_count': 0, 'when_exceeded': 'hold'");
        Response held = agent.pay("48");
        delete(admin, "/budgets/review");

        service.pass(Duration.ofHours(2));
        assertThat(agent.preview("Pay $48").at("similar_to")).isEqualTo(held.at("id"));
        approve(finance, held);
        service.pass(Duration.ofHours(1).minusMillis(1));
        assertThat(agent.preview("Pay $48").at("decision")).isEqualTo("hold");
        service.pass(Duration.ofMillis(1));
        assertThat(agent.pay("48").summary()).isEqualTo(PAID);
    }

    @Test
    void aRollbackRefundsEqualChargesWithoutAskingAPerson() {
        String steps = Stream.of("a", "b", "c")
                .map(id -> json("{'id': '%s', 'amount': 10, 'reference': '%s'}", id, id))
                .collect(Collectors.joining(","));
        String workflow = careful.key("w")
                .post("/workflows", json("{'steps': [%s]}", steps))
                .at("id");
        for (int step = 0; step < 3; step++) {
            service.bean(WorkflowRunner.class).runOnce();
        }

        assertThat(careful.post("/workflows/" + workflow + "/rollback", "").at("rolled_back"))
                .isEqualTo("true");
        assertThat(paid(PaymentKind.REFUND)).containsExactly("10.00", "10.00", "10.00");
    }
}
