package dev.paymentagent.bank;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.bank.BankFactRepository.Fact;
import dev.paymentagent.bank.BankFactRepository.Kind;
import dev.paymentagent.bank.ImportResult.ReportFinding;
import dev.paymentagent.bank.ImportResult.ReportItem;
import dev.paymentagent.bank.StatusReport.Status;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.BankLedger;
import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.ledger.FlagReason;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Applies what the bank says about one payment. Each fact is stored, so a repeated report is harmless, and reports that contradict
 * each other flag the payment in either order. Call each method in a transaction that holds the bank's lock.
 */
@Component
class ReportMatcher {
    private static final String NO_REASON = "rejected_by_bank";

    private final BankLedger ledger;
    private final BankPaymentRepository payments;
    private final BankFileRepository files;
    private final BankFactRepository facts;
    private final Clock clock;

    ReportMatcher(
            BankLedger ledger,
            BankPaymentRepository payments,
            BankFileRepository files,
            BankFactRepository facts,
            Clock clock) {
        this.ledger = ledger;
        this.payments = payments;
        this.files = files;
        this.facts = facts;
        this.clock = clock;
    }

    /** A report has named this file. If it was withdrawn, it was sent after all, so its payments must not go out again. */
    void noteAtBank(BankFile file) {
        if (files.markReported(file.id(), clock.instant()) && file.withdrawal() != null) {
            payments.listedIn(file.id()).stream()
                    .map(listed -> ledger.lock(listed.id()))
                    .forEach(payment -> ledger.flag(payment, FlagReason.MAY_BE_AT_BANK));
        }
    }

    /** @param fileId the file that the report names, which may be one that the ledger lacks */
    ReportItem applyStatus(String paymentId, @Nullable String fileId, Status status) {
        Payment payment = ledger.lock(paymentId);
        String said = EnumNames.of(status.verdict()) + (status.reason() == null ? "" : " (" + status.reason() + ")");
        if (payment.export() == null || !payment.export().fileId().equals(fileId)) {
            if (fileId != null && status.verdict() == StatusReport.Verdict.REJECTED) {
                return ReportItem.about(
                        payment,
                        ReportFinding.UNDECIDED,
                        add(paymentId, Kind.REJECTION, fileId),
                        "The bank rejected it in another file than its present one.");
            }
            if (status.verdict() != StatusReport.Verdict.REJECTED) {
                add(paymentId, Kind.POSSIBLE_DEBIT, fileId + " " + said);
            }
            return doubt(
                    paymentId,
                    fileId == null ? FlagReason.UNCLEAR_REPORT : FlagReason.MAY_BE_AT_BANK,
                    fileId + " " + said,
                    "The bank reports it as " + said + ", but not in the file that it is in.");
        }

        return switch (status.verdict()) {
            case ACCEPTED, SETTLED -> accept(payment, status.verdict() == StatusReport.Verdict.SETTLED);
            case REJECTED -> reject(payment, said, status.reason());
            case DUPLICATE ->
                ReportItem.about(
                        payment,
                        ReportFinding.DUPLICATE,
                        false,
                        "The bank refused it as a duplicate. The first copy may be paid, so nothing changes.");
            case NAME_MISMATCH ->
                doubt(
                        paymentId,
                        FlagReason.NAME_MISMATCH,
                        "name",
                        "The payee's bank did not confirm that the holder's name belongs to the IBAN.");
            case UNDECIDED ->
                ReportItem.about(payment, ReportFinding.UNDECIDED, false, "The bank has not decided yet.");
        };
    }

    /** @param occurrence tells this booking from another of the same payment, and is the same whenever its report is imported */
    ReportItem applyBooking(String paymentId, Booking booking, String occurrence) {
        Payment payment = ledger.lock(paymentId);
        long ordered = payment.terms().money().minorUnits();
        Long cents = booking.cents();
        boolean debit = booking.kind() == Booking.Kind.DEBIT;
        // A bank may keep a fee out of what it sends back. A much smaller credit is more likely the refund of a fee.
        boolean agrees = cents != null
                && (debit
                        ? cents == ordered
                        : booking.kind() == Booking.Kind.RETURN && 2 * cents > ordered && cents <= ordered);
        if (!agrees) {
            return doubt(
                    paymentId,
                    booking,
                    "has its id, but is "
                            + (booking.kind() == Booking.Kind.OTHER
                                    ? "neither its debit nor marked as its return"
                                    : "not for its amount"));
        }
        if (booking.fileId() == null && payment.export() == null) {
            // It is in no file now, so the bank must have one that was withdrawn.
            files.listing(paymentId).forEach(this::noteAtBank);
        }
        if (!debit) {
            return takeBack(paymentId, occurrence, booking);
        }
        ReportItem paid = book(paymentId, occurrence, booking.day());
        return booking.iban() == null
                        || Labels.ERASED.equals(payment.terms().recipient().destination())
                        || booking.iban().equals(payment.terms().recipient().destination())
                ? paid
                : doubt(
                        paymentId,
                        FlagReason.UNCLEAR_REPORT,
                        "creditor",
                        "Its debit was booked, but names another IBAN than the payee's. Check that nobody edited the file.");
    }

    /**
     * A bank may book one total for a file. That pays the payments that were not rejected, once it is exactly their count and their sum.
     * Some banks debit the whole file, and credit what they reject. Returns nothing if the total is neither.
     */
    List<Payment> paidBy(Fact total) {
        List<Payment> listed = payments.listedIn(total.subject());
        List<Payment> unrejected = listed.stream()
                .filter(payment -> !has(payment.id(), Kind.REJECTION, total.subject()))
                .toList();
        boolean agrees = Stream.of(unrejected, listed)
                .anyMatch(some ->
                        Objects.equals(total.cents(), BankFile.totalOf(some).minorUnits())
                                && (total.payments() == null || total.payments() == some.size()));
        return agrees ? unrejected : List.of();
    }

    /** A payment that is in several files can be debited by each, so there a file's total is never taken for another booking. */
    ReportItem book(String paymentId, Fact total) {
        String file = files.listing(paymentId).size() > 1 ? total.subject() + "#" : "";
        return book(
                paymentId,
                total.day() + "#" + file
                        + total.occurrence().substring(total.day().length() + 1),
                total.day());
    }

    /** The total may have paid even a payment that was rejected since, so a rejection is a new reason to ask. */
    ReportItem doubt(String paymentId, Fact total) {
        return doubt(
                paymentId,
                FlagReason.UNCLEAR_REPORT,
                total.subject() + " " + total.occurrence() + " " + has(paymentId, Kind.REJECTION, total.subject()),
                aBookingOn(total.day()) + " names its file, but is not the total of that file's unrejected payments.");
    }

    private ReportItem book(String paymentId, String occurrence, String day) {
        String message = "The bank booked its debit" + (day.isEmpty() ? "." : " on " + day + ".");
        Payment payment = ledger.lock(paymentId);
        if (!addBooking(paymentId, Kind.DEBIT, occurrence)) {
            return debitAfterReturn(paymentId)
                    .orElseGet(() -> ReportItem.about(payment, ReportFinding.PAID, false, message));
        }
        long debits = count(paymentId, Kind.DEBIT);
        if (payment.status() == PaymentStatus.SUCCEEDED || debits <= count(paymentId, Kind.RETURN)) {
            ledger.noteDebit(payment, day, event(message));
        } else {
            ledger.book(payment, day, event(message));
        }
        if (debits > 1) {
            return flag(paymentId, FlagReason.DEBITED_TWICE, "The bank has booked its debit " + debits + " times.");
        }
        if (payment.tracking().flagged() && filesAtBank(payment).count() > 1) {
            return flag(paymentId, FlagReason.MAY_BE_AT_BANK, message + " The bank has it in a second file too.");
        }
        if (isSuspectedOf(payment, Kind.POSSIBLE_RETURN)) {
            return flag(paymentId, FlagReason.UNCLEAR_REPORT, message + " A credit may have undone it.");
        }
        return debitAfterReturn(paymentId)
                .orElseGet(() -> ReportItem.about(payment, ReportFinding.PAID, true, message));
    }

    private ReportItem flag(String paymentId, FlagReason reason, String message) {
        Payment payment = ledger.lock(paymentId);
        ledger.flag(payment, reason);
        return ReportItem.about(payment, ReportFinding.NEEDS_REVIEW, true, message);
    }

    /** Those that a report has named, and in which the payment was not rejected. */
    private Stream<BankFile> filesAtBank(Payment payment) {
        return files.listing(payment.id()).stream()
                .filter(file -> file.reportedAt() != null && !has(payment.id(), Kind.REJECTION, file.id()));
    }

    /** A new status clears the flag. So a report that settles a payment must first look at what an open flag was raised for. */
    private boolean isSuspectedOf(Payment payment, Kind kind) {
        return payment.tracking().flagged() && !facts.about(payment.id(), kind).isEmpty();
    }

    /** Such a debit may be the first one as another report shows it, or the bank's second try. */
    private Optional<ReportItem> debitAfterReturn(String paymentId) {
        String returned = lastDay(paymentId, Kind.RETURN);
        if (returned.isEmpty()) {
            return Optional.empty();
        }
        String debited = lastDay(paymentId, Kind.DEBIT);
        return debited.compareTo(returned) <= 0 || ledger.lock(paymentId).status() == PaymentStatus.SUCCEEDED
                ? Optional.empty()
                : Optional.of(doubt(
                        paymentId,
                        FlagReason.UNCLEAR_REPORT,
                        "debit " + debited,
                        aBookingOn(debited) + " debits it after it had come back."));
    }

    private String lastDay(String paymentId, Kind kind) {
        return facts.about(paymentId, kind).stream()
                .map(Fact::day)
                .max(Comparator.naturalOrder())
                .orElse("");
    }

    private static String aBookingOn(String day) {
        return day.isEmpty() ? "A booking" : "A booking on " + day;
    }

    /** Flags the payment, unless a person has been asked about this very booking before. */
    ReportItem doubt(String paymentId, Booking booking, String why) {
        String occurrence = booking.kind() + " " + booking.day() + " " + booking.cents();
        add(paymentId, booking.kind() == Booking.Kind.DEBIT ? Kind.POSSIBLE_DEBIT : Kind.POSSIBLE_RETURN, occurrence);
        // The payment's caller can read this, so it leaves out the amount, which may be someone else's.
        return doubt(paymentId, FlagReason.UNCLEAR_REPORT, occurrence, aBookingOn(booking.day()) + " " + why + ".");
    }

    private ReportItem doubt(String paymentId, FlagReason reason, String occurrence, String message) {
        Payment payment = ledger.lock(paymentId);
        boolean news = add(paymentId, Kind.DOUBT, occurrence);
        if (news) {
            ledger.note(payment, event(message));
            ledger.flag(payment, reason);
        }
        return ReportItem.about(payment, ReportFinding.NEEDS_REVIEW, news, message);
    }

    private ReportItem accept(Payment payment, boolean settled) {
        Payment.Export export = requireNonNull(payment.export());
        if (settled) {
            add(payment.id(), Kind.SETTLEMENT, export.fileId());
        }
        String code = payment.result().code();
        if (payment.status() == PaymentStatus.DECLINED && (settled || NO_REASON.equals(code) || Status.isVague(code))) {
            return doubt(
                    payment.id(),
                    FlagReason.MAY_BE_AT_BANK,
                    "accepted",
                    "The bank has both rejected and accepted it. It may have rejected only a second copy.");
        }
        boolean news = !payment.status().isFinal() && !export.accepted();
        if (news) {
            ledger.accept(payment, event("The bank accepted it."));
        }
        return ReportItem.about(
                payment,
                ReportFinding.ACCEPTED,
                news,
                "The bank accepted it. Only a statement can show that it was paid.");
    }

    /** A rejection frees the invoice, so it counts only if nothing else says that the bank may pay. */
    private ReportItem reject(Payment payment, String said, @Nullable String reason) {
        String message = "The bank reports it as " + said + ".";
        Payment.Export export = requireNonNull(payment.export());
        String contradiction = null;
        if (payment.status() == PaymentStatus.SUCCEEDED || has(payment.id(), Kind.SETTLEMENT, export.fileId())) {
            contradiction = "It has also reported its debit.";
        } else if (export.accepted() && Status.isVague(reason)) {
            contradiction = "It had accepted the file, so it may have rejected only a second copy.";
        } else if (isSuspectedOf(payment, Kind.POSSIBLE_DEBIT)) {
            contradiction = "Another report may mean that it was paid.";
        } else if (payment.tracking().flag() == FlagReason.MAY_BE_AT_BANK) {
            contradiction = "It may also be in a file that was withdrawn, or that a restore has lost.";
        } else if (filesAtBank(payment).anyMatch(file -> !file.carries(payment))) {
            contradiction = "A withdrawn file may still pay it.";
        }
        if (contradiction != null && payment.reservesAmount()) {
            return doubt(
                    payment.id(),
                    FlagReason.UNCLEAR_REPORT,
                    "rejected " + export.fileId(),
                    message + " " + contradiction);
        }
        boolean news = add(payment.id(), Kind.REJECTION, export.fileId());
        if (!payment.status().isFinal()) {
            ledger.reject(payment, requireNonNullElse(reason, NO_REASON), event(message));
        }
        return ReportItem.about(payment, ReportFinding.REJECTED, news, message);
    }

    private ReportItem takeBack(String paymentId, String occurrence, Booking credit) {
        String message = "The bank booked its return of "
                + requireNonNull(credit.amount()).toPlainString() + " EUR"
                + (credit.reason() == null ? "." : " (" + credit.reason() + ").");
        Payment payment = ledger.lock(paymentId);
        boolean news = addBooking(paymentId, Kind.RETURN, occurrence);
        boolean unpaid = payment.status().isFinal() && payment.status() != PaymentStatus.SUCCEEDED;
        if (news && !unpaid && count(paymentId, Kind.RETURN) >= count(paymentId, Kind.DEBIT)) {
            ledger.markReturned(payment, credit.day(), credit.reason(), event(message));
        } else if (news && !unpaid) {
            return doubt(
                    paymentId,
                    FlagReason.UNCLEAR_REPORT,
                    "return " + occurrence,
                    message + " It stays paid, because it was debited more often than it came back.");
        } else if (news) {
            ledger.note(payment, event(message));
        }
        return debitAfterReturn(paymentId)
                .orElseGet(() -> ReportItem.about(payment, ReportFinding.RETURNED, news, message));
    }

    private boolean add(String paymentId, Kind kind, String occurrence) {
        return facts.add(new Fact(paymentId, kind, occurrence, null, null, null, clock.instant()));
    }

    private boolean has(String paymentId, Kind kind, String occurrence) {
        return facts.about(paymentId, kind).stream()
                .anyMatch(fact -> fact.occurrence().equals(occurrence));
    }

    /** Returns false unless the payment now has one more such booking. */
    private boolean addBooking(String paymentId, Kind kind, String occurrence) {
        long before = count(paymentId, kind);
        return add(paymentId, kind, occurrence) && count(paymentId, kind) > before;
    }

    /** A booking shows in both a notification and a statement, often with other dates and references. So each kind is counted apart. */
    private long count(String paymentId, Kind kind) {
        List<Fact> all = facts.about(paymentId, kind);
        long inStatements = all.stream()
                .filter(fact -> fact.occurrence().endsWith("#statement"))
                .count();
        return Math.max(inStatements, all.size() - inStatements);
    }

    private RunEvent event(String message) {
        return RunEvent.outsideRun("bank_report", clock.instant(), Map.of("message", message));
    }
}
