package dev.paymentagent.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.budget.BudgetMeter;
import dev.paymentagent.database.Database;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payee.PayeeService;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.EditCondition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Erases one person. The names are looked up in the payments and the audit trail, so those go last, and an erasure that breaks off can be sent again. */
@Service
class ErasureService {

    private static final int MOST_NAMED = 10;

    private static final List<String> ALWAYS_REMAINS = List.of(
            "The ids in this reply, even if one was made from a name.",
            "Backups, and any exports and replay packets that were downloaded.",
            "Bank files, which are kept as they were sent.",
            "The provider's own records, and events that were already delivered.");

    private final PaymentEraser payments;
    private final RunEraser runs;
    private final RecordEraser records;
    private final PayeeService payees;
    private final PayeeRepository directory;
    private final AuditLog audit;
    private final Locks locks;
    private final Transactions transactions;
    private final RestoreHold hold;
    private final Database database;
    private final JdbcClient jdbc;

    ErasureService(
            PaymentEraser payments,
            RunEraser runs,
            RecordEraser records,
            PayeeService payees,
            PayeeRepository directory,
            AuditLog audit,
            Locks locks,
            Transactions transactions,
            RestoreHold hold,
            Database database,
            JdbcClient jdbc) {
        this.payments = payments;
        this.runs = runs;
        this.records = records;
        this.payees = payees;
        this.directory = directory;
        this.audit = audit;
        this.locks = locks;
        this.transactions = transactions;
        this.hold = hold;
        this.database = database;
        this.jdbc = jdbc;
    }

    Erasure erase(Actor admin, Person person) {
        if (hold.ledgerMayBeBehind()) {
            throw new RefusedException(
                    ErrorCode.RESTORING,
                    "The ledger may lack some of this person's payments. Try again once the provider has been read.");
        }
        requireNoneOpen(runs.paused(person));
        requireNoneOpen(records.openWorkflows(person));
        Map<String, Integer> removed = new LinkedHashMap<>();
        Set<String> theirs = transactions.write(() -> {
            // No payment can be stored while this lock is held, and none can go to the payee afterwards.
            locks.exclusive(BudgetMeter.DEFINITIONS_LOCK);
            requireNoneOpen(payments.open(person));
            removed.put(
                    "payees",
                    person.kind() == Person.Kind.PAYEE
                            ? removePayee(admin, person.ids().get(0))
                            : 0);
            return payments.all("id", person);
        });
        removed.put("tokens", records.tokens(person));
        Set<String> paymentIds = payments.all("provider_id", person);
        paymentIds.addAll(theirs);
        Set<String> documents = records.unpaidDocuments(person);
        RunEraser.Result erasedRuns = runs.erase(person, paymentIds, documents);
        removed.put("runs", erasedRuns.runs());
        documents.addAll(payments.all("document_hash", person));
        documents.addAll(erasedRuns.documents());
        List<String> kept = new ArrayList<>();
        removed.put("documents", records.documents(person, documents, theirs, kept));
        removed.put("workflow_steps", records.workflows(person, payments.all("run_id", person), kept));
        removed.put("batches", records.paymentRuns(person, theirs, kept));
        removed.put("events", records.events(person, theirs));
        removed.put("notes", records.notes(person, theirs));
        removed.put("payments", payments.erase(person, theirs, kept));
        removed.put("audit_entries", records.auditTrail(person, theirs));
        if (person.kind() == Person.Kind.CUSTOMER
                && theirs.isEmpty()
                && removed.values().stream().allMatch(count -> count == 0)) {
            throw new RefusedException(
                    ErrorCode.NOT_FOUND, "Nothing is stored about this customer. Check the id or the address.");
        }
        transactions.run(() -> audit.record(
                new Actor(admin.name(), Redaction.apply(person.inOwnText().blank(requireNonNull(admin.reason())))),
                AuditLog.Change.of(AuditEntry.SubjectType.ERASURE, person.ids().get(0), null, removed)));
        if (database.sqlite()) {
            // The write-ahead log still has the old pages.
            jdbc.sql("pragma wal_checkpoint(truncate)").query().listOfRows();
        }
        Stream<String> othersKept = kept.isEmpty()
                ? Stream.empty()
                : Stream.of(
                        "Other people's payments, drafts and workflows that mention this person, and that are still open or have a document: "
                                + named(kept.stream().distinct().toList()) + ".");
        return new Erasure(
                person.ids(),
                removed,
                Stream.concat(othersKept, ALWAYS_REMAINS.stream()).toList());
    }

    private int removePayee(Actor admin, String id) {
        records.formerNames(id);
        if (!directory.has(id)) {
            return 0;
        }
        payees.delete(new Actor(admin.name(), null), id, EditCondition.NONE);
        return 1;
    }

    private static void requireNoneOpen(List<String> open) {
        if (!open.isEmpty()) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE,
                    "Nothing was erased, because these are open, and are or may be for this person: " + named(open)
                            + ". Let them end, or cancel them.");
        }
    }

    private static String named(List<String> ids) {
        return ids.stream().limit(MOST_NAMED).collect(joining(", ")) + (ids.size() > MOST_NAMED ? " and more" : "");
    }
}
