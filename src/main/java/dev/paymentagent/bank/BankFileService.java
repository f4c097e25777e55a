package dev.paymentagent.bank;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.ledger.BankLedger;
import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.ledger.BankSettings;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.FlagReason;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.processing.RestoreCheck;
import dev.paymentagent.worker.Due;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Makes payment files, withdraws them, and watches for those that the bank has not booked. */
@Service
public class BankFileService {
    public static final Due DUE = Due.atFirstOf("select min(overdue_at) from bank_files where overdue_at is not null");

    /** @param queue what went into the file, and what did not */
    record Export(BankFile file, BankQueue.Contents queue) {}

    private final Transactions transactions;
    private final BankLedger ledger;
    private final BankPaymentRepository payments;
    private final BankFileRepository files;
    private final BankQueue queue;
    private final CompanyAccount company;
    private final RestoreHold hold;
    private final AuditLog audit;
    private final BankSettings settings;
    private final ZoneId zone;
    private final Ids ids;
    private final Clock clock;
    private final RestoreCheck restoreCheck;

    BankFileService(
            Transactions transactions,
            BankLedger ledger,
            BankPaymentRepository payments,
            BankFileRepository files,
            BankQueue queue,
            CompanyAccount company,
            RestoreHold hold,
            AuditLog audit,
            BankSettings settings,
            CompanyCalendar calendar,
            Ids ids,
            Clock clock,
            RestoreCheck restoreCheck) {
        this.transactions = transactions;
        this.ledger = ledger;
        this.payments = payments;
        this.files = files;
        this.queue = queue;
        this.company = company;
        this.hold = hold;
        this.audit = audit;
        this.settings = settings;
        this.zone = calendar.zoneOfOrders();
        this.ids = ids;
        this.clock = clock;
        this.restoreCheck = restoreCheck;
    }

    /**
     * The payments, the file's bytes and its id are committed together, before anyone can download it.
     *
     * @param shown the queue's state token as the operator saw it, if the file is to depend on it
     */
    Export export(Actor operator, @Nullable String shown) {
        BankAccount account = company.require();
        // Another replica may have begun a hold a moment ago.
        hold.since();
        restoreCheck.objection(ErrorCode.RESTORING).ifPresent(stopped -> {
            throw new RefusedException(stopped.code(), stopped.detail());
        });
        String id = ids.next("file");
        BankQueue.Contents exported = transactions.write(() -> {
            files.lock();
            BankQueue.Contents waiting = queue.read(account);
            if (shown != null && !shown.equals(waiting.stateToken())) {
                throw queueChanged();
            }
            if (shown == null
                    && waiting.lostFiles().stream()
                            .anyMatch(lost -> files.newest(null, 1).stream()
                                    .noneMatch(last -> last.createdAt().isAfter(lost.importedAt())))) {
                throw new RefusedException(
                        ErrorCode.WRONG_STATE,
                        waiting.notices().get(0) + " Then send the state_token of GET /bank/queue.");
            }
            waiting.suspects().forEach(payment -> ledger.flag(payment, FlagReason.MAY_BE_AT_BANK));
            // A payment that is withdrawn at this very moment stays out.
            if (waiting.payments().removeIf(payment -> !ledger.export(payment, id)) && shown != null) {
                throw queueChanged();
            }
            if (!waiting.payments().isEmpty()) {
                store(id, operator, account, waiting.payments());
            }
            return waiting;
        });
        return new Export(files.find(id).orElseThrow(() -> nothingToExport(exported)), exported);
    }

    /** Queues the file's payments again. The operator vouches that the file was not sent. */
    BankFile withdraw(Actor operator, String id) {
        transactions.run(() -> {
            files.lock();
            BankFile file = get(id);
            if (file.withdrawal() != null) {
                return;
            }
            List<Payment> listed = payments.listedIn(id).stream()
                    .map(payment -> ledger.lock(payment.id()))
                    .toList();
            if (file.reportedAt() != null
                    || listed.stream().anyMatch(payment -> payment.status() == PaymentStatus.SUCCEEDED)) {
                throw new RefusedException(
                        ErrorCode.WRONG_STATE,
                        "The bank has this file, as its reports or a paid payment show. It cannot be withdrawn.");
            }
            listed.stream()
                    .filter(payment ->
                            file.carries(payment) && !payment.status().isFinal())
                    .forEach(ledger::requeue);
            files.withdraw(id, new Payment.Review(operator.name(), operator.reason(), clock.instant()));
            audit.record(
                    operator,
                    new AuditLog.Change(
                            AuditEntry.SubjectType.BANK_FILE, id, AuditEntry.Action.WITHDRAWN, file, get(id)));
        });
        return get(id);
    }

    BankFile get(String id) {
        return files.find(Ids.isId("file", id) ? id : null).orElseThrow(() -> RefusedException.notFound("bank file"));
    }

    /** Flags the payments that are still open some business days after their export. Silence proves nothing, so none of them ends. */
    public void runOnce() {
        for (BankFile file : files.overdue(clock.instant())) {
            Predicate<Payment> silent = payment -> file.carries(payment)
                    && !payment.status().isFinal()
                    && !payment.tracking().flagged();
            payments.listedIn(file.id()).stream()
                    .filter(silent)
                    .forEach(stale -> transactions.run(() -> Optional.of(ledger.lock(stale.id()))
                            .filter(silent)
                            .ifPresent(payment -> ledger.flag(payment, FlagReason.NOT_BOOKED))));
            transactions.run(() -> files.endWatch(file.id()));
        }
    }

    private void store(String id, Actor operator, BankAccount account, List<Payment> exported) {
        BankFile file = new BankFile(
                id,
                account.iban(),
                exported.size(),
                BankFile.totalOf(exported),
                clock.instant(),
                operator.name(),
                null,
                null);
        LocalDate executeOn = BusinessDays.after(LocalDate.ofInstant(file.createdAt(), zone), 0);
        Instant overdueAt = BusinessDays.after(executeOn, settings.alertAfterDays())
                .plusDays(1)
                .atStartOfDay(zone)
                .toInstant();
        files.insert(file, PaymentFileWriter.write(file, account, executeOn, exported), exported, overdueAt);
        audit.record(operator, AuditLog.Change.of(AuditEntry.SubjectType.BANK_FILE, id, null, file));
    }

    private static RefusedException queueChanged() {
        return new RefusedException(
                ErrorCode.WRONG_STATE,
                "The queue has changed since it was shown, so no file was made. Look at it again.");
    }

    /** The newest file is named, because this may be the repeat of a request whose reply was lost. */
    private RefusedException nothingToExport(BankQueue.Contents waiting) {
        String why = waiting.leftOut().isEmpty()
                ? "Nothing is queued, so no file was made."
                : "No queued payment can go into a file. GET /bank/queue says why for each. Of "
                        + waiting.leftOut().get(0).paymentId() + " it says: "
                        + waiting.leftOut().get(0).message();
        return new RefusedException(
                ErrorCode.WRONG_STATE,
                why
                        + files.newest(null, 1).stream()
                                .map(last -> " The newest file is " + last.id() + ".")
                                .collect(joining()));
    }
}
