package dev.paymentagent.incident;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.ledger.BankLedger;
import dev.paymentagent.ledger.CheckLedger;
import dev.paymentagent.ledger.InstallationRepository;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.ScheduleLedger;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.processing.RestoreCheck;
import dev.paymentagent.reconciliation.BooksReport;
import dev.paymentagent.reconciliation.PaymentImporter;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.worker.Due;
import dev.paymentagent.workflow.ImportedSteps;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Service;

/** Takes a restored database from its start to its release: it imports what the backup lacks, and reports on that. */
@Service
public class RestoreService {

    private static final Logger log = LoggerFactory.getLogger(RestoreService.class);
    private static final int MOST_LISTED = 100;

    /** A start asks the provider about everything since the last such mark, so this bounds that work. */
    private static final Duration MARK_EVERY = Duration.ofMinutes(1);

    /**
     * @param imported how many payments had moved money that the backup did not know of
     * @param unresolved how many of them need a person
     * @param differences at most 100, with those that need a person first
     */
    record ImportReport(long imported, long unresolved, List<BooksReport.Discrepancy> differences) {

        static final ImportReport EMPTY = new ImportReport(0, 0, List.of());

        ImportReport with(BooksReport.Discrepancy found) {
            return differences.contains(found)
                    ? this
                    : new ImportReport(
                            imported + 1,
                            unresolved + (found.repaired() ? 0 : 1),
                            Stream.concat(differences.stream(), Stream.of(found))
                                    .sorted(Comparator.comparing(BooksReport.Discrepancy::repaired))
                                    .limit(MOST_LISTED)
                                    .toList());
        }
    }

    private final RestoreHold hold;
    private final RestoreCheck check;
    private final PaymentImporter importer;
    private final ImportedSteps steps;
    private final PaymentTool paymentTool;
    private final InstallationRepository installation;
    private final Transactions transactions;
    private final Clock clock;
    private final ScheduleLedger scheduled;
    private final ScheduledComparison comparison;
    private final CheckLedger checks;
    private final BankLedger bank;

    private final ReentrantLock importing = new ReentrantLock();

    private volatile Instant markedAt = Instant.EPOCH;

    RestoreService(
            RestoreHold hold,
            RestoreCheck check,
            PaymentImporter importer,
            ImportedSteps steps,
            PaymentTool paymentTool,
            InstallationRepository installation,
            Transactions transactions,
            Clock clock,
            ScheduleLedger scheduled,
            ScheduledComparison comparison,
            CheckLedger checks,
            BankLedger bank) {
        this.hold = hold;
        this.check = check;
        this.importer = importer;
        this.steps = steps;
        this.paymentTool = paymentTool;
        this.installation = installation;
        this.transactions = transactions;
        this.clock = clock;
        this.scheduled = scheduled;
        this.comparison = comparison;
        this.checks = checks;
        this.bank = bank;
    }

    /** The query shows a hold that another replica has begun. */
    public Due due() {
        return new Due(
                "select held_since from installation",
                (heldSince, now) -> heldSince != null
                        || hold.stopsPayments()
                        || now >= markedAt.plus(MARK_EVERY).toEpochMilli());
    }

    public void runOnce() {
        Instant now = clock.instant();

        hold.since();
        check.ensureChecked();
        importIfNeeded();
        if (hold.isOn() && !hold.ledgerMayBeBehind()) {
            checks.flagInterrupted();
            hold.since().ifPresent(since -> {
                scheduled.holdAllDueBy(since, now);
                bank.flagAfterRestore(since);
            });
        }
        if (!hold.stopsPayments() && !now.isBefore(markedAt.plus(MARK_EVERY))) {
            transactions.run(() -> installation.markComplete(now));
            markedAt = now;
        }
    }

    Optional<ImportReport> report() {
        return hold.importReport().map(json -> Json.MAPPER.readValue(json, ImportReport.class));
    }

    public void release(Actor operator) {
        runOnce();
        if (hold.isOn() && hold.ledgerMayBeBehind()) {
            throw new RefusedException(
                    ErrorCode.RESTORING,
                    (paymentTool.isOpen() ? "The circuit paymentService is open" : "The provider cannot be read")
                            + ", so the payments that the backup lacks are not imported yet. The hold stays on.");
        }

        hold.release(operator);
    }

    private void importIfNeeded() {
        importing.lock();
        try {
            if (hold.checked() && hold.ledgerMayBeBehind() && !paymentTool.isOpen()) {
                importLostPayments();
            }
        } catch (ProviderReadException unread) {
            log.warn(
                    "The payments that the backup lacks could not be imported yet: {}",
                    unread.answer().code());
        } finally {
            importing.unlock();
        }
    }

    /** If it breaks off, the next pass goes on, and what was found so far stays in the report. */
    private void importLostPayments() {
        for (Supplier<List<ProviderEntry>> entries : check.recentEntries()) {
            // Charges come first, since a refund's row refers to its charge's. A payment that moved money beats its
            // unpaid tries.
            entries.get().stream()
                    .sorted(Comparator.comparing(ProviderEntry::kind).thenComparing(entry -> !entry.movesMoney()))
                    .forEach(entry -> importer.restore(entry)
                            .ifPresent(found -> hold.saveReport(Json.write(
                                    report().orElse(ImportReport.EMPTY).with(found)))));
        }
        steps.tieToPayments();
        hold.uncheckedSince().ifPresent(since -> scheduled.holdAllOrderedAfter(since, clock.instant()));
        // The comparison finds the disputes, the outside refunds and the failed refunds that came after the backup.
        comparison.requestRun();
        ImportReport report = report().orElse(ImportReport.EMPTY);
        hold.saveReport(Json.write(report));
        hold.markImported();
        log.warn(
                "The backup lacked {} payments, of which {} need a person. GET /restore lists them.",
                report.imported(),
                report.unresolved());
    }
}
