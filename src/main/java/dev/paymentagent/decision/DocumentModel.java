package dev.paymentagent.decision;

import dev.paymentagent.json.Json;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.CurrencyMarks;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.rules.BrakeTrip;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Has the model read a printed document, in a call that offers no tool. Its answer is data, and code checks each value against
 * the text. The model can add a doubt, and can clear none.
 */
final class DocumentModel {
    private static final List<String> KINDS =
            List.of("invoice", "receipt", "quote", "pro forma", "delivery note", "credit note", "other");

    private static final List<String> STATUSES = List.of("already paid", "cancelled", "taken automatically", "to pay");

    private final RunContext run;
    private final Document found;

    private DocumentModel(RunContext run, Document found) {
        this.run = run;
        this.found = found;
    }

    static Document read(RunContext run, Document found) {
        boolean wanted = found.notes().textLength() > 0
                && found.payable()
                && !run.policy().models().isEmpty();
        return wanted ? new DocumentModel(run, found).read() : found;
    }

    private Document read() {
        List<String> amounts =
                mayBeDue().map(one -> one.amount().toPlainString()).toList();
        ModelCall.Attachment attachment = new ModelCall.Attachment(found.notes().textLength(), schema(amounts));
        Optional<ModelReply> reply = run.models()
                .askAboutDocument(
                        Prompts.DOCUMENT,
                        "Amounts found: " + String.join(", ", amounts) + "\nThe document:\n",
                        attachment);
        if (reply.isEmpty()) {
            return withoutModel();
        }
        JsonNode answer = StrictJson.tryParse(reply.get()
                        .text()
                        .replaceFirst("(?s)^.*</think>", "")
                        .strip()
                        .replaceAll("^```(?:json)?|```$", ""))
                .filter(json ->
                        json.path("kind").isString() && json.path("status").isString())
                .orElse(null);
        if (answer == null) {
            run.trip(Brake.INVALID_OUTPUT
                    .trip(1, 0, "The model's output was rejected: it is not a description of the document.")
                    .with(BrakeTrip.Action.CONTINUE));
            return withoutModel();
        }
        run.setDecidedBy(DecidedBy.MODEL);
        List<String> present = run.ask(new Lookups.InDocument(Stream.of("seller", "number", "remark")
                        .map(field -> text(answer, field))
                        .toList()))
                .found();
        return checked(answer, present).warned(doubtsIn(answer, present));
    }

    /** The model may not pick an amount that the text itself calls a subtotal or a tax. */
    private Stream<Candidate> mayBeDue() {
        return found.candidates().stream()
                .filter(one -> !found.notes().partAmounts().contains(one.amount()));
    }

    /** An answer that cannot be used may have held a doubt, so it counts as no answer. */
    private Document withoutModel() {
        BigDecimal approvalAbove = run.policy().fallbackApprovalAbove();
        boolean held = found.amountDue() == null || found.amountDue().compareTo(approvalAbove) > 0;
        run.fallBack(Fallbacks.documentWithoutModel(approvalAbove, held));
        return held
                ? found.warned(List.of("The model could not read the document, so only code has looked for doubts."))
                : found;
    }

    /** @param present those of the answer's values that are in the text */
    private Document checked(JsonNode answer, List<String> present) {
        String seller = text(answer, "seller");
        String number = text(answer, "number");
        Document read = mayBeDue()
                .filter(one -> one.amount().signum() > 0
                        && one.amount().toPlainString().equals(text(answer, "amount_due")))
                .findFirst()
                .map(found::preferring)
                .orElse(found);
        // A seller that is a known payee, and a number that code has found, are surer than the model.
        if (present.contains(seller) && !found.payeeCertain()) {
            read = read.soldBy(seller);
        }
        if (present.contains(number)
                && found.number() == null
                && number.matches(".*\\d.*")
                && !CardNumbers.writtenAsCardIn(number)) {
            read = read.numbered(number);
        }
        // The page may not state the currency that the model infers from an address, so that one is only offered first.
        Optional<Currency> currency =
                CurrencyMarks.namedBy(text(answer, "currency"), run.policy().defaultCurrency()).stream()
                        .filter(one -> found.mayBeIn(one) && !one.equals(found.currency()))
                        .findFirst();
        return currency.isPresent() ? read.likelyIn(currency.get()) : read;
    }

    private static List<String> doubtsIn(JsonNode answer, List<String> present) {
        String kind = text(answer, "kind");
        if (!kind.equals("invoice")) {
            return List.of("The model reads this as "
                    + (KINDS.contains(kind) && !kind.equals("other") ? "a " + kind : "something else")
                    + ", and not as an invoice.");
        }
        String status = text(answer, "status");
        // A small model that finds nothing to copy repeats a status from its prompt. Any other remark counts, even if
        // it is misquoted.
        boolean repeatsPrompt = text(answer, "remark").equals(status) && !present.contains(status);
        return status.equals("to pay") || repeatsPrompt
                ? List.of()
                : List.of("The model reads this as " + (STATUSES.contains(status) ? status : "not owed") + ".");
    }

    private static String text(JsonNode answer, String field) {
        String value =
                answer.path(field).isValueNode() ? answer.path(field).asString().strip() : "";
        return value.length() <= RequestText.MAX_LENGTH && value.matches("\\P{C}*") ? value : "";
    }

    private static String schema(List<String> amounts) {
        ObjectNode schema = Json.MAPPER.createObjectNode().put("type", "object").put("additionalProperties", false);
        ObjectNode fields = schema.putObject("properties");
        fields.putObject("kind").put("type", "string").putPOJO("enum", KINDS);
        // A small model judges the status far better once it has looked for the words that would show it.
        fields.putObject("remark").put("type", "string");
        fields.putObject("status").put("type", "string").putPOJO("enum", STATUSES);
        Stream.of("seller", "number", "currency")
                .forEach(name -> fields.putObject(name).put("type", "string"));
        fields.putObject("amount_due")
                .put("type", "string")
                .putPOJO(
                        "enum",
                        Stream.concat(amounts.stream(), Stream.of(""))
                                .distinct()
                                .toList());
        return Json.write(schema.putPOJO("required", List.copyOf(fields.propertyNames())));
    }
}
