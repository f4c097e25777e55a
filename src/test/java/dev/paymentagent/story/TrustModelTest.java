package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel;
import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.testing.Client;
import dev.paymentagent.testing.ModelInitializer;
import dev.paymentagent.testing.Response;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.test.context.ContextConfiguration;

/** How a caller's {@code trust_model} reaches its payments. {@code ModelTrustTest} has the cases of wording. */
@ContextConfiguration(initializers = ModelInitializer.class)
class TrustModelTest extends AbstractControlsTest {

    @Autowired
    FakeModel model;

    @BeforeEach
    void forgetTheScript() {
        model.reset();
    }

    /** The last column is the least trust that pays with no question. With none there, every level asks. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Pay Dana $50                                  | 50    | USD | none
            Settle up with Dana, $50                      | 50    | USD | unopposed
            Pay Dana $51, no rush                         | 51    | USD | supported
            Pay Dana for 30 hours at $40                  | 1200  | USD |
            """)
    void aSupportedProposalIsPaidOrIsTheFirstChoice(
            String text, BigDecimal amount, String currency, String leastTrust) {
        model.then(Reply.pay(amount.toPlainString(), currency, "Dana"));
        boolean trusted = false;
        for (String trust : List.of("none", "unopposed", "supported")) {
            trusted |= trust.equals(leastTrust);

            Response reply = trusting(trust).say(text);

            if (trusted) {
                assertThat(reply.summary()).as(trust + reply.body()).isEqualTo("201 succeeded yes");
            } else {
                assertThat(reply.choices())
                        .as(trust + reply.body())
                        .first()
                        .isEqualTo("charge " + amount.setScale(2) + " " + currency + " dana");
            }
            assertReplays(reply);
        }
        assertThat(charged())
                .hasSize(
                        leastTrust == null
                                ? 0
                                : 3 - List.of("none", "unopposed", "supported").indexOf(leastTrust))
                .allMatch(amount.setScale(2).toString()::equals);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Pay Dana $50 or $60                  | 55    | USD | Dana
            """)
    void aProposalThatTheTextDoesNotSupportIsNeitherPaidNorOffered(
            String text, String amount, String currency, String payee) {
        model.then(payee == null ? Reply.pay(amount, currency) : Reply.pay(amount, currency, payee));

        Response reply = trusting("supported").say(text);

        assertThat(reply.summary()).isEqualTo("422 needs_clarification no");
        assertThat(reply.choices())
                .doesNotContain(("charge " + amount + ".00 " + currency + " "
                                + (payee == null ? "" : payee.toLowerCase(Locale.ROOT)))
                        .strip());
        assertThat(charged()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Refund $20 of %s, the item never arrived  | 20  | 20.00
            Refund $15 of the $200 on %s              | 15  | 15.00
            Refund half of %s                         | 100 | 100.00
            """)
    void aRefundWithADoubtIsTheFirstChoiceOrIsPaidOnTrust(String text, String amount, String refunded) {
        for (String trust : List.of("none", "supported")) {
            Client agent = trusting(trust);
            String id = agent.pay("200").at("id");
            model.then(Reply.call("refund_payment", json("{'payment_id': '%s', 'amount': '%s'}", id, amount)));

            Response reply = agent.say(text.formatted(id));

            assertThat((trust.equals("none") ? agent.choose(reply, 0) : reply).at("refund_of"))
                    .isEqualTo(id);
        }
        assertThat(paid(PaymentKind.REFUND)).containsExactly(refunded, refunded);
    }

    @ParameterizedTest
    @CsvSource({
        "'Refund %s, the customer was charged twice', 200",
        "Refund %s minus 20%%, 40",
        "Refund %s except shipping, 200",
        "Refund $20 of %s to Bob when you can, 20"
    })
    void aRefundWithAnExceptionOrAnotherPayeeIsNotPaidOnTrust(String text, String amount) {
        Client agent = trusting("supported");
        String id = agent.pay("200").at("id");
        model.then(Reply.call("refund_payment", json("{'payment_id': '%s', 'amount': '%s'}", id, amount)));

        assertThat(agent.say(text.formatted(id)).status()).isEqualTo(422);
        assertThat(paid(PaymentKind.REFUND)).isEmpty();
    }

    @Test
    void theQuestionQuotesTheWordsThatRaisedTheDoubt() {
        assertThat(billing.say("Pay Dana $20, the item never arrived").at("detail"))
                .startsWith("The text has \"never\", which may");
    }

    @Test
    void aCallerMadeAtRunTimeStartsWithNoneAndOneFromTheSettingsWithUnopposed() {
        assertThat(putCaller("fresh", "").at("trust_model")).isEqualTo("none");
        assertThat(admin.get("/callers/billing").at("trust_model")).isEqualTo("unopposed");
    }

    @Test
    void noModelIsAskedWhenItCouldChangeNothing() {
        model.then(Reply.pay("50", "USD", "Dana"));
        Stream.of(
                        "Pay Dana",
                        "Pay Bob $50",
                        "Do not pay Dana $50",
                        "Pay Dana $50 tomorrow",
                        "Did I pay Dana?",
                        "How much did we pay Dana?")
                .forEach(billing::say);
        Response paid = billing.answer(billing.say("Pay Dana"), "120");
        assertThat(model.count()).isZero();

        Response preview = billing.preview("Pay Dana $50");
        billing.choose(preview, 0);

        assertThat(paid.at("decided_by")).isEqualTo("rules");
        assertThat(model.count()).isOne();
        assertThat(charged()).containsExactly("120.00", "50.00");
    }

    private Client trusting(String trust) {
        String limits = "{'per_payment': '5000', 'per_day': '9000', 'approval_above': '1000'}";
        return addCaller(
                trust,
                "'trust_model': '%s', 'payees': '*', 'duplicate_window': 'PT0S', 'tools': ['process_payment', 'refund_payment', 'find_payments'], 'limits': {'USD': %2$s, 'EUR': %2$s, 'GBP': %2$s}",
                trust,
                json(limits));
    }
}
