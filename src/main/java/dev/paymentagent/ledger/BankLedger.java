package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Changes the payments that go by bank. Nothing here ends a payment by itself: only the bank's report or a person can. The methods
 * that take a payment must be called in a transaction, and all but {@link #export} need a payment from {@link #lock}.
 */
@Service
public class BankLedger {
    private final Transactions transactions;
    private final Ledger ledger;
    private final PaymentRepository payments;
    private final BankPaymentRepository bankPayments;
    private final PaymentUpdates updates;
    private final PaymentHistory history;
    private final CompanyCalendar calendar;
    private final Clock clock;
    private final Movements movements;

    BankLedger(
            Transactions transactions,
            Ledger ledger,
            PaymentRepository payments,
            BankPaymentRepository bankPayments,
            PaymentUpdates updates,
            PaymentHistory history,
            CompanyCalendar calendar,
            Clock clock,
            Movements movements) {
        this.transactions = transactions;
        this.ledger = ledger;
        this.payments = payments;
        this.bankPayments = bankPayments;
        this.updates = updates;
        this.history = history;
        this.calendar = calendar;
        this.clock = clock;
        this.movements = movements;
    }

    /** Reads a payment that nobody else can then change until the transaction ends. */
    public Payment lock(String id) {
        updates.lock(id);
        return payments.get(id);
    }

    /** Returns false if the payment has changed since it was read as queued. It must then stay out of the file. */
    public boolean export(Payment queued, String fileId) {
        return queued.queued() && updates.setBankFile(queued, fileId);
    }

    /** For a payment whose file was withdrawn. That explains why the bank was silent, so that flag goes. */
    public void requeue(Payment exported) {
        if (exported.tracking().flag() == FlagReason.NOT_BOOKED) {
            updates.clearFlag(exported);
        }
        updates.setBankFile(exported, null);
    }

    public void accept(Payment exported, RunEvent report) {
        updates.markAccepted(exported);
        history.append(exported, List.of(report));
    }

    public void reject(Payment exported, String reason, RunEvent report) {
        ledger.settle(exported, new Settlement(PaymentStatus.DECLINED, null, reason), List.of(report));
    }

    /** A debit is recorded whatever the status is. If the payment had ended unpaid, its invoice may have been paid again. */
    public void book(Payment unpaid, String day, RunEvent report) {
        ledger.settle(unpaid, Settlement.paid(null).dated(timeOf(day, unpaid.createdAt())), List.of(report));
        if (unpaid.status().isFinal()) {
            flag(payments.get(unpaid.id()), FlagReason.CHANGED);
        }
    }

    /** The money came back, so the invoice is open again. A doubt about what else the bank has paid stays. */
    public void markReturned(Payment payment, String day, @Nullable String reason, RunEvent report) {
        ledger.settle(
                payment,
                UnpaidCause.RETURNED
                        .settlement()
                        .dated(timeOf(day, requireNonNullElse(payment.result().settledAt(), payment.createdAt()))),
                List.of(report));
        Payment returned = payments.get(payment.id());
        history.returned(returned, reason);
        FlagReason before = payment.tracking().flag();
        flag(
                returned,
                before != null && weightOf(before) == weightOf(FlagReason.RETURNED) ? before : FlagReason.RETURNED);
    }

    /** For a debit that changes no status. If its return was imported first, the two now count on their days. */
    public void noteDebit(Payment payment, String day, RunEvent report) {
        note(payment, report);
        if (EnumNames.of(UnpaidCause.RETURNED).equals(payment.result().code()) && !movements.isAdjusted(payment)) {
            movements.reverse(
                    payment,
                    timeOf(day, payment.createdAt()),
                    requireNonNull(payment.result().settledAt()));
        }
    }

    public void note(Payment payment, RunEvent report) {
        history.append(payment, List.of(report));
    }

    /** A weaker reason does not replace a stronger one. */
    public void flag(Payment payment, FlagReason reason) {
        FlagReason before = payment.tracking().flag();
        if (before == null || (before != reason && weightOf(reason) >= weightOf(before))) {
            updates.raiseFlag(payment.id(), reason);
            history.flagged(payment, reason);
        }
    }

    /** A payment that a backup shows as unsent may have been approved, exported and paid since. A flag keeps it out of every file. */
    public void flagAfterRestore(Instant restoredAt) {
        transactions.inBatches(() -> bankPayments.unreviewedSince(restoredAt, 100), payment -> {
            flag(payment, FlagReason.MAY_BE_AT_BANK);
            return true;
        });
    }

    /** Whether a person may give a flagged payment this status. Its own status only clears the flag. */
    public static boolean canResolve(Payment flagged, PaymentStatus status) {
        return status == flagged.status() || (status.isFinal() && Transitions.isLegal(flagged, status));
    }

    /** A bank gives only the day of a booking, and reports it later. The time is the end of that day, unless that is still to come. */
    private Instant timeOf(String bookingDay, Instant earliest) {
        Instant now = clock.instant();
        try {
            Instant end =
                    calendar.startOf(LocalDate.parse(bookingDay).plusDays(1)).minusMillis(1);
            return end.isAfter(now) ? now : end.isBefore(earliest) ? earliest : end;
        } catch (DateTimeParseException undated) {
            return now;
        }
    }

    private static int weightOf(FlagReason reason) {
        return switch (reason) {
            case NOT_BOOKED -> 0;
            case NAME_MISMATCH -> 1;
            default -> 2;
        };
    }
}
