package dev.paymentagent.story;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.agent.FakeModel.Reply;
import dev.paymentagent.json.Json;
import dev.paymentagent.testing.Response;
import dev.paymentagent.testing.TestService;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The model reads a whole document, and code checks what it says. */
class DocumentModelTest extends AbstractModelTest {
    private static final String BILL =
            "Dana Lee\nInvoice no. 7\nDesign $100.00\nTotal due $120.00\nWrite to dana@example.com about the pelican";

    @Test
    void theWholeTextIsSentRedactedWithNoToolAndIsNotStored() {
        model.then(reading("invoice", "to pay", "Dana Lee", "7", "USD", "120.00"));

        Response paid = send("Pay Dana $120", BILL);

        JsonNode request = model.requests().get(0);
        assertThat(request.at("/messages/1/content").asString())
                .contains("120.00, 100.00", "Write to [email] about the pelican");
        assertThat(request.has("tools")).isFalse();
        assertThat(request.at("/response_format/type").asString()).isEqualTo("json_schema");
        assertThat(paid.summary() + " " + paid.at("decided_by")).isEqualTo("201 succeeded yes model");
        assertThat(client.get("/runs/" + paid.at("run_id")).body()).doesNotContain("pelican");
        assertThat(Stream.of("deterministic", "full"))
                .allMatch(
                        level -> client.post("/runs/" + paid.at("run_id") + "/replay", "{\"level\":\"" + level + "\"}")
                                .at("matches")
                                .equals("true"));
        assertThat(model.count()).isOne();
    }

    @Test
    void itsPickIsTheFirstChoiceAndAValueThatIsNotInTheTextIsDropped() {
        model.then(
                reading("invoice", "to pay", "Dana Lee", "7", "CAD", "100.00"),
                reading("invoice", "to pay", "Omar", "99", "EUR", "9999"));
        String unnumbered = BILL.replace("Dana Lee\nInvoice no. 7", "Invoice");

        Response picked = send("Pay this", BILL);
        Response invented = send("Pay this to Dana", unnumbered);

        assertThat(picked.choices()).startsWith("charge 100.00 CAD dana", "charge 100.00 USD dana");
        assertThat(picked.missing()).contains("currency");
        assertThat(invented.choices()).first().isEqualTo("charge 120.00 USD dana");
        assertThat(invented.json().get("document").toString()).doesNotContain("Omar", "\"99\"", "EUR");
    }

    @ParameterizedTest
    @CsvSource({
        "receipt, to pay, '', a receipt",
        "invoice, already paid, '', already paid",
        "invoice, to pay, VOID, void"
    })
    void eitherReaderCanRaiseADoubtAndNeitherClearsOne(String kind, String status, String stamp, String reason) {
        model.then(reading(kind, status, "Dana Lee", "7", "USD", "120.00"));

        Response held = client.choose(send("Pay this", BILL + "\n" + stamp), 0);

        assertThat(held.at("hold/reason")).contains(reason);
        assertThat(charges()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"already paid, 201", "We took it from your card, 202", "'', 202"})
    void aDoubtIsDroppedOnlyIfItsWordsComeFromThePromptAndNotFromTheText(String remark, int status) {
        model.then(Reply.say(Json.write(Map.of("kind", "invoice", "status", "already paid", "remark", remark))));

        assertThat(send("Pay Dana $120", BILL).status()).isEqualTo(status);
        assertThat(charges()).isEqualTo(status == 201 ? 1 : 0);
    }

    @Test
    void aCallToPayIsNoReading() {
        model.then(Reply.pay("100", "USD", "Omar"));

        Response asked = send("Pay this", BILL);

        assertThat(asked.choices()).first().isEqualTo("charge 120.00 USD dana");
        assertThat(asked.brakes()).containsExactly("output:schema continue");
        assertThat(charges()).isZero();
    }

    @Test
    void anAnswerThatCannotBeUsedClearsNothing() {
        model.then(Reply.say("This invoice is already paid."));

        assertThat(send("Pay Dana $120", BILL).summary()).isEqualTo("202 awaiting_approval no");
        assertThat(charges()).isZero();
    }

    @Test
    void aStatedAmountIsAskedAboutIfTheReadersDiffer() {
        model.then(reading("invoice", "to pay", "Dana Lee", "7", "USD", "100.00"));

        assertThat(send("Pay Dana $100", BILL).choices())
                .containsExactly("charge 100.00 USD dana", "charge 120.00 USD dana");
        assertThat(charges()).isZero();
    }

    @Test
    void anAmountThatTheTextCallsASubtotalCannotBePicked() {
        model.then(reading("invoice", "to pay", "Dana Lee", "7", "USD", "100.00"));

        assertThat(send("Pay this", BILL.replace("Design", "Subtotal")).choices())
                .first()
                .isEqualTo("charge 120.00 USD dana");
    }

    @Test
    void whileTheModelIsDownADocumentWaitsForAPerson() {
        Response held = send("Pay Dana $120", BILL);

        assertThat(held.summary() + " " + held.at("fallback/name")).isEqualTo("202 awaiting_approval no rules_reader");
        assertThat(charges()).isZero();
    }

    @Test
    void oneSettingKeepsDocumentsFromTheModel() throws IOException {
        try (TestService own =
                new TestService("spring.ai.openai.base-url=" + model.url(), "payments.documents.send-to-model=false")) {
            client = own.client();
            client.put("/payees/dana", "{\"name\":\"Dana Lee\",\"account\":\"acct_dana\"}");

            assertThat(send("Pay Dana $120", BILL).summary()).isEqualTo("201 succeeded yes");
            assertThat(model.count()).isZero();
        }
    }

    private static Reply reading(
            String kind, String status, String seller, String number, String currency, String amount) {
        return Reply.say(Json.write(Map.of(
                "kind",
                kind,
                "status",
                status,
                "seller",
                seller,
                "number",
                number,
                "currency",
                currency,
                "amount_due",
                amount)));
    }

    private Response send(String instruction, String document) {
        return client.post(
                "/payments", Json.write(Map.of("instruction", instruction, "document", Map.of("text", document))));
    }
}
