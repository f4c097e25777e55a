package dev.paymentagent.bank;

import dev.paymentagent.admission.Ticket;
import dev.paymentagent.admission.Turns;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.bank.BankFactRepository.Fact;
import dev.paymentagent.bank.BankFactRepository.Kind;
import dev.paymentagent.bank.ImportResult.ReportItem;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/**
 * Imports an upload of the bank's reports. It is read once to check it, so that a damaged one changes nothing, and once more to apply
 * it. Each payment has a short transaction of its own, so an import never holds up paying. One that breaks off can be sent again.
 */
@Service
class ReportImportService {
    private static final String LOST =
            "It has an id like ours that the ledger lacks, so a restore may have lost its payments. Look them up at your bank, and do not pay their invoices again.";
    private static final int MOST_LIKE_PAYMENTS = 50;
    private static final int MOST_WEAK_MATCHES = 20_000;
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    /** An upload takes up to half a gigabyte of disk while it is read. */
    private final Semaphore turn = new Semaphore(1, true);

    private final Transactions transactions;
    private final ReportMatcher matcher;
    private final PaymentRepository payments;
    private final BankPaymentRepository bankPayments;
    private final BankFileRepository files;
    private final BankFactRepository facts;
    private final CompanyAccount company;
    private final AuditLog audit;
    private final Clock clock;

    ReportImportService(
            Transactions transactions,
            ReportMatcher matcher,
            PaymentRepository payments,
            BankPaymentRepository bankPayments,
            BankFileRepository files,
            BankFactRepository facts,
            CompanyAccount company,
            AuditLog audit,
            Clock clock) {
        this.transactions = transactions;
        this.matcher = matcher;
        this.payments = payments;
        this.bankPayments = bankPayments;
        this.files = files;
        this.facts = facts;
        this.company = company;
        this.audit = audit;
        this.clock = clock;
    }

    /** @param upload writes the upload's bytes */
    ImportResult importReport(Actor operator, Consumer<OutputStream> upload) {
        AccountCheck accounts = new AccountCheck(company.require().iban(), files.ibans());
        return Ticket.whileWaiting(() -> Turns.take(turn, MAX_WAIT, "Another report is being imported.", () -> {
            try {
                Path copy = Files.createTempFile("bank-report", null);
                try {
                    return importCopy(operator, copy, upload, accounts);
                } finally {
                    Files.delete(copy);
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }));
    }

    private ImportResult importCopy(Actor operator, Path copy, Consumer<OutputStream> upload, AccountCheck accounts)
            throws IOException {
        MessageDigest digest = Sha256.digest();
        try (OutputStream out = new DigestOutputStream(Files.newOutputStream(copy), digest)) {
            upload.accept(out);
        }
        List<String> skipped = new ArrayList<>(ReportFiles.read(copy, accounts));
        skipped.addAll(accounts.refusals());
        transactions.run(() -> audit.record(
                operator,
                AuditLog.Change.of(
                        AuditEntry.SubjectType.BANK_REPORT,
                        HexFormat.of().formatHex(digest.digest()),
                        null,
                        Map.of("bytes", copy.toFile().length()))));
        Pass pass = new Pass(accounts);
        ReportFiles.read(copy, pass);
        pass.finish();
        return pass.tally.result(skipped);
    }

    private <T> T locked(Supplier<T> work) {
        return transactions.write(() -> {
            files.lock();
            return work.get();
        });
    }

    private final class Pass implements ReportReader.Listener {
        private final ImportResult.Tally tally = new ImportResult.Tally();
        private final AccountCheck accounts;
        private final Set<Long> unpaidAmounts = bankPayments.unpaidAmounts();
        private final Set<String> namedFiles = new HashSet<>();

        /** How often each of our ids has been booked on each day of the present statement. */
        private final Map<String, Integer> seen = new HashMap<>();

        /** These are looked at last, since the rest of the upload may settle the payments that they resemble. */
        private final List<Booking> weak = new ArrayList<>();

        private final Map<Fact, Booking> totals = new LinkedHashMap<>();

        private final Set<String> filesWithStatus = new LinkedHashSet<>();

        Pass(AccountCheck accounts) {
            this.accounts = accounts;
        }

        @Override
        public void statement(String account) {
            seen.clear();
        }

        @Override
        public void status(StatusReport report) {
            Optional<BankFile> file = named(report.fileId());
            Map<String, StatusReport.Status> statuses = new LinkedHashMap<>();
            StatusReport.Status ofRest = report.status();

            if (ofRest.verdict() != StatusReport.Verdict.UNDECIDED
                    || report.listed().isEmpty()) {
                file.ifPresent(known ->
                        bankPayments.listedIn(known.id()).forEach(payment -> statuses.put(payment.id(), ofRest)));
            }
            report.listed()
                    .forEach((reference, status) -> ours(SepaIds.find("pay", reference))
                            .ifPresentOrElse(
                                    id -> statuses.put(id, status),
                                    () -> tally.add(ReportItem.unmatched(
                                            reference, "This status is of no payment that the ledger has."))));
            if (file.isEmpty()
                    && ofRest.verdict() != StatusReport.Verdict.REJECTED
                    && noteLost(report.fileId(), null, null)) {
                tally.add(ReportItem.unmatched(report.reference(), LOST));
            } else if (file.isEmpty() && report.listed().isEmpty()) {
                tally.add(ReportItem.unmatched(report.reference(), "This status is of no file that the ledger has."));
            }
            statuses.forEach((id, status) -> tally.add(locked(() -> matcher.applyStatus(id, report.fileId(), status))));
            file.ifPresent(known -> filesWithStatus.add(known.id()));
        }

        @Override
        public void booking(String account, Booking booking) {
            if (!accounts.isOurs(account)) {
                return;
            }
            Optional<BankFile> file = named(booking.fileId());
            String id = booking.paymentId();
            boolean debit = booking.kind() == Booking.Kind.DEBIT;
            if (id != null && ours(id).isPresent()) {
                String occurrence = occurrence(id, booking);
                tally.add(locked(() -> matcher.applyBooking(id, booking, occurrence)));
            } else if (debit
                    && (id != null
                            ? noteLost(id, booking.cents(), booking.iban())
                            : file.isEmpty() && noteLost(booking.fileId(), booking.cents(), null))) {
                tally.add(ReportItem.unmatched(booking, LOST));
            } else if (file.isPresent() && !debit && booking.iban() == null) {
                askAbout(
                        bankPayments.listedIn(file.get().id()).stream()
                                .filter(Payment::reservesAmount)
                                .toList(),
                        booking,
                        "is a credit that names its file");
            } else if (file.isPresent()
                    && debit
                    && (booking.payments() != null
                            || booking.iban() == null
                            || file.get().count() == 1)) {
                Fact total = new Fact(
                        file.get().id(),
                        Kind.TOTAL,
                        occurrence(file.get().id(), booking),
                        booking.cents(),
                        booking.payments(),
                        null,
                        clock.instant());
                locked(() -> facts.add(total));
                totals.put(total, booking);
            } else if (mayBeOurs(booking) && weak.size() < MOST_WEAK_MATCHES) {
                weak.add(booking);
            } else {
                passOver(booking);
            }
        }

        void finish() {
            totals.forEach((total, booking) -> {
                List<ReportItem> items = apply(total);
                items.forEach(tally::add);
                if (items.isEmpty()) {
                    passOver(booking);
                }
            });
            // A rejection may make an earlier total add up, or contradict it.
            filesWithStatus.stream()
                    .flatMap(fileId -> facts.about(fileId, Kind.TOTAL).stream())
                    .flatMap(total -> apply(total).stream())
                    .filter(ReportItem::changed)
                    .forEach(tally::add);
            weak.forEach(booking -> askAbout(like(booking), booking, "resembles it, but does not have its id"));
        }

        /** An id holds its time. One that is not from about the last year was not made here, and returns false. */
        private boolean noteLost(@Nullable String id, @Nullable Long cents, @Nullable String iban) {
            boolean recent = id != null
                    && Duration.between(Ids.timeOf(id), clock.instant()).abs().toDays() < 400;
            if (id != null && recent) {
                locked(() -> facts.add(
                        new Fact(id, Kind.LOST, cents == null ? "" : "debit", cents, null, iban, clock.instant())));
            }
            return recent;
        }

        private List<ReportItem> apply(Fact total) {
            List<Payment> paid = matcher.paidBy(total);
            if (!paid.isEmpty()) {
                return paid.stream()
                        .map(payment -> locked(() -> matcher.book(payment.id(), total)))
                        .toList();
            }
            return bankPayments.listedIn(total.subject()).stream()
                    .filter(payment -> !payment.status().isFinal() || payment.status() == PaymentStatus.DECLINED)
                    .map(payment -> locked(() -> matcher.doubt(payment.id(), total)))
                    .toList();
        }

        private void askAbout(List<Payment> candidates, Booking booking, String why) {
            candidates.forEach(payment -> tally.add(locked(() -> matcher.doubt(payment.id(), booking, why))));
            if (candidates.isEmpty()) {
                passOver(booking);
            }
        }

        private boolean mayBeOurs(Booking booking) {
            Long cents = booking.cents();
            return SepaIds.find("pay", booking.text()) != null
                    || (cents != null
                            && (booking.iban() != null || booking.reference() == null)
                            && (booking.kind() == Booking.Kind.RETURN
                                    || (booking.kind() == Booking.Kind.DEBIT && unpaidAmounts.contains(cents))));
        }

        /** The payment whose id stands in the free text, or else the exported ones with that amount and account. */
        private List<Payment> like(Booking booking) {
            boolean debit = booking.kind() == Booking.Kind.DEBIT;
            Optional<Payment> quoted = ours(SepaIds.find("pay", booking.text())).map(payments::get);
            Long cents = booking.cents();
            if (quoted.isPresent() || cents == null) {
                return quoted.filter(payment -> !debit || payment.status() != PaymentStatus.SUCCEEDED).stream()
                        .toList();
            }
            // A return may have had a fee taken out.
            long upTo = (debit || booking.iban() == null) ? cents : 2 * cents - 1;
            return Stream.of(PaymentStatus.PENDING, debit ? PaymentStatus.DECLINED : PaymentStatus.SUCCEEDED)
                    .flatMap(status ->
                            bankPayments.sentLike(status, cents, upTo, booking.iban(), MOST_LIKE_PAYMENTS).stream())
                    .toList();
        }

        private void passOver(Booking booking) {
            if (booking.kind() == Booking.Kind.OTHER) {
                tally.addOtherCredit();
            } else {
                tally.add(ReportItem.unmatched(
                        booking, "This " + EnumNames.of(booking.kind()) + " is of no payment that the ledger has."));
            }
        }

        private String occurrence(String id, Booking booking) {
            return booking.day() + "#"
                    + seen.merge(id + booking.kind() + booking.day() + booking.entry(), 1, Integer::sum) + "#"
                    + booking.entry();
        }

        private Optional<String> ours(@Nullable String paymentId) {
            return Optional.ofNullable(paymentId)
                    .flatMap(payments::find)
                    .filter(payment -> payment.terms().byBank())
                    .map(Payment::id);
        }

        private Optional<BankFile> named(@Nullable String fileId) {
            Optional<BankFile> file = files.find(fileId);
            file.filter(known -> known.reportedAt() == null && namedFiles.add(known.id()))
                    .ifPresent(known -> locked(() -> {
                        matcher.noteAtBank(files.find(known.id()).orElseThrow());
                        return true;
                    }));
            return file;
        }
    }
}
