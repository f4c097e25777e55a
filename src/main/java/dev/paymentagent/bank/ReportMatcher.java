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
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.RunEvent;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Applies what the bank says about one payment. The outcome follows from all the facts that are stored, so neither the order of the
 * reports nor their number matters. Call each method in a transaction that holds the bank's lock.
 */
@Component
class ReportMatcher {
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
            return fileId != null && status.verdict() == StatusReport.Verdict.REJECTED
                    ? ReportItem.about(
                            payment,
                            ReportFinding.UNDECIDED,
                            false,
                            "The bank rejected it in another file than its present one.")
                    : doubt(
                            paymentId,
                            fileId == null ? FlagReason.UNCLEAR_REPORT : FlagReason.MAY_BE_AT_BANK,
                            fileId + " " + said,
                            "The bank reports it as " + said + ", but not in the file that it is in.");
        }
        boolean open = !payment.status().isFinal();
        return switch (status.verdict()) {
            case ACCEPTED -> {
                boolean news = open && !payment.export().accepted();
                if (news) {
                    ledger.accept(payment, event("The bank accepted it."));
                }
                yield ReportItem.about(
                        payment,
                        ReportFinding.ACCEPTED,
                        news,
                        "The bank accepted it. Only a statement can show that it was paid.");
            }
            case REJECTED -> reject(payment, said, requireNonNullElse(status.reason(), "rejected_by_bank"));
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

    /** @param occurrence tells this booking from another of the same payment, and is the same in every report that has it */
    ReportItem applyBooking(String paymentId, Booking booking, String occurrence) {
        Payment payment = ledger.lock(paymentId);
        long ordered = payment.terms().money().minorUnits();
        Long cents = booking.cents();
        boolean debit = booking.kind() == Booking.Kind.DEBIT;
        // A bank may keep a fee out of what it sends back.
        boolean agrees = cents != null
                && (debit ? cents == ordered : booking.kind() == Booking.Kind.RETURN && cents > 0 && cents <= ordered);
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
        return debit ? book(paymentId, occurrence, booking.day()) : takeBack(paymentId, occurrence, booking);
    }

    /**
     * A bank may book one total for a file. That pays the file's payments once it is exactly the count and the sum of those that were
     * not rejected. Returns them, or nothing if it is not.
     */
    List<Payment> paidBy(Fact total) {
        List<Payment> unrejected = payments.listedIn(total.subject()).stream()
                .filter(payment -> facts.about(payment.id(), Kind.REJECTION).stream()
                        .noneMatch(fact -> fact.occurrence().equals(total.subject())))
                .toList();
        boolean agrees =
                Objects.equals(total.cents(), BankFile.totalOf(unrejected).minorUnits())
                        && (total.payments() == null || total.payments() == unrejected.size());
        return agrees ? unrejected : List.of();
    }

    ReportItem book(String paymentId, String occurrence, String day) {
        String message = "The bank booked its debit" + (day.isEmpty() ? "." : " on " + day + ".");
        Payment payment = ledger.lock(paymentId);
        if (!add(paymentId, Kind.DEBIT, occurrence)) {
            return ReportItem.about(payment, ReportFinding.PAID, false, message);
        }
        long debits = count(paymentId, Kind.DEBIT);
        if (payment.status() == PaymentStatus.SUCCEEDED || debits <= count(paymentId, Kind.RETURN)) {
            ledger.note(payment, event(message));
        } else {
            ledger.book(payment, event(message));
        }
        if (debits > 1) {
            ledger.flag(ledger.lock(paymentId), FlagReason.DEBITED_TWICE);
            return ReportItem.about(
                    payment, ReportFinding.NEEDS_REVIEW, true, "The bank has booked its debit " + debits + " times.");
        }
        return ReportItem.about(payment, ReportFinding.PAID, true, message);
    }

    /** Flags the payment, unless a person has been asked about this very booking before. */
    ReportItem doubt(String paymentId, Booking booking, String why) {
        String amount = booking.amount() == null
                ? "an unclear amount"
                : booking.amount().toPlainString() + " " + booking.currency();
        return doubt(
                paymentId,
                FlagReason.UNCLEAR_REPORT,
                booking.kind() + " " + booking.day() + " " + booking.cents(),
                "A booking of " + amount + (booking.day().isEmpty() ? "" : " on " + booking.day()) + " " + why + ".");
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

    private ReportItem reject(Payment payment, String said, String code) {
        String message = "The bank reports it as " + said + ".";
        boolean news = add(
                payment.id(), Kind.REJECTION, requireNonNull(payment.export()).fileId());
        if (payment.status() == PaymentStatus.SUCCEEDED) {
            return doubt(
                    payment.id(),
                    FlagReason.UNCLEAR_REPORT,
                    "rejected",
                    message + " It stays paid, because its debit was booked.");
        }
        if (news && !payment.status().isFinal()) {
            // The invoice stays taken if an earlier file may pay it.
            if (payment.tracking().flag() == FlagReason.MAY_BE_AT_BANK
                    && files.listing(payment.id()).size() > 1) {
                return doubt(
                        payment.id(),
                        FlagReason.MAY_BE_AT_BANK,
                        "rejected",
                        message + " An earlier file may still pay it.");
            }
            ledger.reject(payment, code, event(message));
        }
        return ReportItem.about(payment, ReportFinding.REJECTED, news, message);
    }

    private ReportItem takeBack(String paymentId, String occurrence, Booking credit) {
        String message = "The bank booked its return of "
                + requireNonNull(credit.amount()).toPlainString() + " EUR"
                + (credit.reason() == null ? "." : " (" + credit.reason() + ").");
        Payment payment = ledger.lock(paymentId);
        boolean news = add(paymentId, Kind.RETURN, occurrence);
        boolean unpaid = payment.status().isFinal() && payment.status() != PaymentStatus.SUCCEEDED;
        if (news && !unpaid && count(paymentId, Kind.RETURN) >= count(paymentId, Kind.DEBIT)) {
            ledger.markReturned(payment, credit.reason(), event(message));
        } else if (news) {
            ledger.note(payment, event(message));
        }
        return ReportItem.about(payment, ReportFinding.RETURNED, news, message);
    }

    private boolean add(String paymentId, Kind kind, String occurrence) {
        return facts.add(new Fact(paymentId, kind, occurrence, null, null, null, clock.instant()));
    }

    /** A booking with no date is taken to be one of those that have a date, if there are any. */
    private long count(String paymentId, Kind kind) {
        List<Fact> all = facts.about(paymentId, kind);
        long undated =
                all.stream().filter(fact -> fact.occurrence().startsWith("#")).count();
        return Math.max(undated, all.size() - undated);
    }

    private RunEvent event(String message) {
        return RunEvent.outsideRun("bank_report", clock.instant(), Map.of("message", message));
    }
}
