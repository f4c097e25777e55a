package dev.paymentagent.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.document.DocumentRepository;
import dev.paymentagent.document.KeptDocument;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Labels;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Erases a person from the tables that copy parts of payments and payees. Each method returns how many rows have changed. */
@Repository
class RecordEraser {

    private static final List<String> TEXTS =
            List.of("memo", "reason", "payee_name", "customer_name", "destination", "account", "previous_account");

    private final JdbcClient jdbc;
    private final TableRewriter tables;
    private final Transactions transactions;
    private final DocumentRepository stored;

    RecordEraser(JdbcClient jdbc, TableRewriter tables, Transactions transactions, DocumentRepository stored) {
        this.jdbc = jdbc;
        this.tables = tables;
        this.transactions = transactions;
        this.stored = stored;
    }

    /** Those with a step that may still pay the person. */
    List<String> openWorkflows(Person person) {
        return jdbc
                .sql(
                        "select workflow_id, request from workflow_steps where status in ('waiting', 'running') and request is not null")
                .query((row, n) -> Map.entry(row.getString(1), row.getString(2)))
                .list()
                .stream()
                .filter(step -> mayPay(person, Json.MAPPER.readTree(step.getValue())))
                .map(Map.Entry::getKey)
                .distinct()
                .toList();
    }

    /** @param kept gets the workflows whose open steps mention the person. Those must be paid as they were ordered */
    int workflows(Person person, Set<String> theirRuns, List<String> kept) {
        tables.rewrite(
                "workflow_events", "workflow_id, ordinal", "event", row -> row.changeJson("event", person::blank));
        return tables.rewrite("workflow_steps", "workflow_id, id", "request, message, run_id, status", row -> {
            boolean ended = !List.of("waiting", "running").contains(row.text("status"));
            JsonNode step = row.json("request");
            if (ended
                    && (theirRuns.contains(row.text("run_id"))
                            || person.isPartyTo(step)
                            || person.isNamedIn(instructionOf(step)))) {
                row.set("request", null);
                row.change("message", text -> Labels.ERASED);
            } else {
                row.changeJson("request", person::blank);
                row.change("message", person::blank);
                if (!ended && row.undo()) {
                    kept.add(requireNonNull(row.text("workflow_id")));
                }
            }
        });
    }

    /** @param kept gets the drafts in which other people's rows mention the person. Those must be paid as they were written */
    int paymentRuns(Person person, Set<String> theirPayments, List<String> kept) {
        return tables.rewrite(
                "batches",
                "id",
                "lines, submitted_at",
                row -> row.changeJson("lines", lines -> {
                    JsonNode copy = lines.deepCopy();
                    for (JsonNode line : copy.path("rows")) {
                        String paymentId = copy.path("payment_ids")
                                .path(line.path("row").asString())
                                .asString("");
                        if (theirPayments.contains(paymentId) || person.isPartyTo(line)) {
                            blankRow(person, (ObjectNode) line, paymentId.isEmpty());
                        }
                    }
                    JsonNode blanked = person.blank(copy);
                    if (row.isSet("submitted_at") || blanked.equals(copy)) {
                        return blanked;
                    }
                    kept.add(requireNonNull(row.text("id")));
                    return copy;
                }));
    }

    /** An unpaid row gets a problem, so that it cannot be submitted without its memo. */
    private static void blankRow(Person person, ObjectNode line, boolean unpaid) {
        blankTexts(line);
        if (line.path("terms") instanceof ObjectNode terms) {
            blankTexts(terms);
            for (String label : List.of("payee", "invoice_number")) {
                String value = terms.path(label).asString("");
                if (!person.ids().contains(value) && person.inOwnText().areIn(value)) {
                    terms.remove(label);
                }
            }
        }
        line.putArray("warnings");
        line.set("problems", Json.MAPPER.valueToTree(unpaid ? List.of("Its payee has been erased.") : List.of()));
        line.setAll((ObjectNode) person.blank(line));
    }

    /** An event that has not been delivered is still sent, without its texts. A notice for Slack is only text, so it is dropped. */
    int events(Person person, Set<String> theirPayments) {
        List<String> notices = new ArrayList<>();
        int changed = tables.rewrite("outbox", "id", "body, channel", row -> {
            if ("slack".equals(row.text("channel"))
                    && theirPayments.stream().anyMatch(requireNonNull(row.text("body"))::contains)) {
                notices.add(requireNonNull(row.text("id")));
            } else {
                row.changeJson("body", body -> {
                    if (person.isPartyTo(body)
                            || theirPayments.contains(
                                    body.at("/data/payment_id").asString(""))) {
                        blankTexts(body.path("data"));
                    }
                    return person.blank(body);
                });
            }
        });
        return changed + delete("outbox", "id", notices);
    }

    int tokens(Person person) {
        List<String> theirs = new ArrayList<>();
        tables.rewrite("tokens", "id", "scope", row -> {
            if (person.isPartyTo(row.json("scope"))) {
                theirs.add(requireNonNull(row.text("id")));
            }
        });
        return delete("tokens", "id", theirs);
    }

    /** Those that mention the person, and that no payment has. There are few, so each is read whole: the text of an e-mail lacks its headers. */
    Set<String> unpaidDocuments(Person person) {
        return jdbc
                .sql("select sha256 from documents where expires_at is not null")
                .query((row, n) -> row.getString(1))
                .list()
                .stream()
                .filter(hash -> person.isNamedIn(
                        stored.find(hash).map(KeptDocument::text).orElse("") + " "
                                + new String(stored.content(hash).orElse(new byte[0]), UTF_8)))
                .collect(Collectors.toSet());
    }

    /**
     * Deletes their documents. Someone else's invoice stays, since it is that payment's
     * evidence.
     *
     * @param kept gets the payments whose documents stay although they mention the person
     */
    int documents(Person person, Collection<String> theirs, Set<String> theirPayments, List<String> kept) {
        List<String> unwanted = new ArrayList<>();
        tables.rewrite("documents", "sha256", "words", row -> {
            String hash = requireNonNull(row.text("sha256"));
            if (theirs.contains(hash) || person.isNamedIn(requireNonNull(row.text("words")))) {
                List<String> payments = jdbc.sql("select id from payments where document_hash = ?")
                        .param(hash)
                        .query((found, n) -> found.getString(1))
                        .list();
                if (payments.isEmpty() || payments.stream().anyMatch(theirPayments::contains)) {
                    unwanted.add(hash);
                } else {
                    kept.addAll(payments);
                }
            }
        });
        return delete("documents", "sha256", unwanted);
    }

    /** What operators and banks have written, and the sandbox's stand-in for the provider's books. */
    int notes(Person person, Set<String> theirPayments) {
        tables.rewrite("sandbox_entries", "id", "payment_id, destination, tags", row -> {
            row.changeJson("tags", person::blank);
            if (theirPayments.contains(row.text("payment_id"))) {
                row.change("destination", account -> person.kind() == Person.Kind.PAYEE ? Labels.ERASED : account);
                row.changeJson("tags", RecordEraser::blankTexts);
            }
        });
        return tables.rewrite(
                        "bank_facts", "subject, kind, occurrence", "iban", row -> row.change("iban", person::blank))
                + tables.rewrite(
                        "bank_files", "id", "withdrawn_reason", row -> row.change("withdrawn_reason", person::blank))
                + tables.rewrite("caller_suspensions", "caller", "reason", row -> row.change("reason", person::blank));
    }

    int auditTrail(Person person, Set<String> theirPayments) {
        return tables.rewrite(
                "audit_entries", "id", "subject_type, subject_id, reason, before_state, after_state", row -> {
                    boolean theirs = theirPayments.contains(row.text("subject_id"))
                            || (EnumNames.of(person.kind()).equals(row.text("subject_type"))
                                    && person.ids().contains(row.text("subject_id")));
                    row.change("reason", reason -> theirs ? Labels.ERASED : person.blank(reason));
                    for (String state : List.of("before_state", "after_state")) {
                        row.changeJson(
                                state,
                                json -> person.blank(
                                        theirs && person.kind() == Person.Kind.PAYEE ? blankTexts(json) : json));
                    }
                });
    }

    /** Its payments can then be found by its id alone. */
    void formerNames(String payeeId) {
        jdbc.sql("delete from payee_search where payee_id = ? and name_key <> ?")
                .params(payeeId, Names.key(payeeId))
                .update();
    }

    /** A step's payee is looked up only when the step runs, so until then its instruction is all that names it. */
    private static boolean mayPay(Person person, JsonNode step) {
        return person.isPartyTo(step) || person.inOwnText().areIn(instructionOf(step));
    }

    private static String instructionOf(JsonNode step) {
        return step.at("/request/instruction").asString("");
    }

    private static JsonNode blankTexts(JsonNode json) {
        TEXTS.stream().filter(json::hasNonNull).forEach(field -> ((ObjectNode) json).put(field, Labels.ERASED));
        return json;
    }

    private int delete(String table, String key, List<String> values) {
        return values.stream()
                .mapToInt(value -> transactions.write(() -> jdbc.sql("delete from " + table + " where " + key + " = ?")
                        .param(value)
                        .update()))
                .sum();
    }
}
