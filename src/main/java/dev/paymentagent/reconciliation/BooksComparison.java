package dev.paymentagent.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.ledger.Dispute;
import dev.paymentagent.ledger.ImportLedger;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentFilter;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.payment.ProviderReadException;
import dev.paymentagent.processing.OutsideRefunds;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.reconciliation.BooksReport.Discrepancy;
import dev.paymentagent.reconciliation.BooksReport.Problem;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.springframework.stereotype.Service;

/** Compares our books with the provider's, both ways. This is also how a restored backup finds the charges that it lost. */
@Service
public class BooksComparison {

    /** The provider's list is read in periods that hold about this many of our payments, so that it fits in memory. */
    private static final int SLICE = 5000;

    private static final int PAGE = 500;

    public enum Mode {
        /** Changes nothing. */
        REPORT,
        /** Does what a webhook would have done, beside a running service. It imports no lost payment. */
        FOLLOW_UP,
        /** Also imports what a restore has lost. */
        IMPORT
    }

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final PaymentFinder finder;
    private final ImportLedger imports;
    private final PaymentImporter importer;
    private final OutsideRefunds outsideRefunds;
    private final ChargeFollower follower;
    private final Reconciler reconciler;
    private final ReconciliationSettings settings;
    private final Clock clock;
    private final ProviderTags tags;

    BooksComparison(
            PaymentTool paymentTool,
            PaymentRepository payments,
            PaymentFinder finder,
            ImportLedger imports,
            PaymentImporter importer,
            OutsideRefunds outsideRefunds,
            ChargeFollower follower,
            Reconciler reconciler,
            ReconciliationSettings settings,
            Clock clock,
            ProviderTags tags) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.finder = finder;
        this.imports = imports;
        this.importer = importer;
        this.outsideRefunds = outsideRefunds;
        this.follower = follower;
        this.reconciler = reconciler;
        this.settings = settings;
        this.clock = clock;
        this.tags = tags;
    }

    /** Throws a {@link ProviderReadException} if the provider cannot be read, since that shows no difference. */
    public BooksReport compare(Instant from, Instant to, Mode mode) {
        return new Pass(mode).compare(from, to);
    }

    private final class Pass {

        private final Mode mode;
        private final Instant startedAt = clock.instant();
        private final List<Discrepancy> differences = new ArrayList<>();
        // Each set holds only what has not met its counterpart yet. A held or scheduled payment meets it in a later
        // period.
        private final Set<String> paidThere = new HashSet<>();
        private final Set<String> paidHere = new LinkedHashSet<>();
        private int theirs;
        private int foreign;
        private int ours;

        Pass(Mode mode) {
            this.mode = mode;
        }

        BooksReport compare(Instant from, Instant to) {
            for (Instant start = from; start.isBefore(to); ) {
                Instant end = endOfSlice(start, to);
                // Charges come first, since a refund's row refers to its charge's.
                paymentTool.entries(start, end).stream()
                        .sorted(Comparator.comparing(ProviderEntry::kind).thenComparing(ProviderEntry::createdAt))
                        .forEach(this::checkTheirs);
                collectOurs(start, end);
                start = end;
            }
            paidHere.forEach(id -> checkUnlisted(payments.get(id)));
            Optional<List<ProviderDispute>> disputes = paymentTool.disputes(from, to);
            disputes.ifPresent(all -> all.forEach(this::checkDispute));
            return new BooksReport(theirs, foreign, ours, disputes.isPresent(), List.copyOf(differences));
        }

        private Instant endOfSlice(Instant start, Instant to) {
            return finder.createdAfter(start, SLICE)
                    .map(time -> time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1))
                    .filter(end -> end.isAfter(start) && end.isBefore(to))
                    .orElse(to);
        }

        private void checkTheirs(ProviderEntry entry) {
            theirs++;
            Payment row = rowOf(entry).orElse(null);
            if (row == null) {
                checkWithoutRow(entry);
            } else if (entry.state() == Kind.PAID && isSecondPayment(entry, row)) {
                differences.add(differenceOf(Problem.PAID_TWICE, row.id(), entry));
            } else if (entry.movesMoney()) {
                checkAgainstRow(entry, row);
            }
        }

        private Optional<Payment> rowOf(ProviderEntry entry) {
            String id = entry.paymentId();
            if (id == null) {
                return payments.withProviderId(entry.providerId());
            }
            return payments.find(id)
                    .filter(row -> row.terms().kind() == entry.kind())
                    .or(() -> payments.withProviderId(entry.providerId()));
        }

        private boolean isSecondPayment(ProviderEntry entry, Payment row) {
            return row.status() == PaymentStatus.SUCCEEDED
                    && row.providerId() != null
                    && !row.providerId().equals(entry.providerId());
        }

        private void checkWithoutRow(ProviderEntry entry) {
            String id = entry.paymentId();
            if (id != null
                    && !ProviderTags.madeByCheck(entry)
                    && payments.find(id).isEmpty()
                    && !isAnothers(entry)) {
                if (entry.movesMoney()) {
                    differences.add(importIfAsked(Problem.MISSING_HERE, entry, id));
                }
                return;
            }
            Payment charge = follower.chargeWith(entry.chargeProviderId()).orElse(null);
            if (charge == null) {
                foreign++;
            } else if (entry.movesMoney() && outsideRefunds.isRefundOf(charge, entry)) {
                Discrepancy found = differenceOf(Problem.OUTSIDE_REFUND, charge.id(), entry);
                if (mode != Mode.REPORT) {
                    outsideRefunds.record(charge, List.of(entry));
                    imports.rowOf(entry).ifPresent(row -> seen(entry, row.id()));
                }
                differences.add(mode == Mode.REPORT ? found : found.after(true, "imported"));
            }
        }

        /** A database that replaces a lost one has a new identity, so the command also looks at what came before it. */
        private boolean isAnothers(ProviderEntry entry) {
            return tags.madeByAnotherInstallation(entry) && (mode == Mode.FOLLOW_UP || !tags.predatesIdentity(entry));
        }

        private void checkAgainstRow(ProviderEntry entry, Payment row) {
            boolean agrees =
                    entry.state() == Kind.PAID ? row.status() == PaymentStatus.SUCCEEDED : row.reservesAmount();
            if (!row.terms().money().equals(entry.money())) {
                seen(entry, row.id());
                differences.add(differenceOf(Problem.AMOUNT_DIFFERS, row.id(), entry));
            } else if (agrees) {
                seen(entry, row.id());
            } else if (mode != Mode.FOLLOW_UP) {
                differences.add(importIfAsked(Problem.NOT_PAID_HERE, entry, row.id()));
            } else if (row.status() == PaymentStatus.PENDING) {
                // The service has not said that it is unpaid, so this is only news that it is about to get.
                reconciler.requestCheck(row.id());
            } else if (row.result().settledAt() == null
                    || !row.result().settledAt().isAfter(startedAt)) {
                differences.add(checkAgain(differenceOf(Problem.NOT_PAID_HERE, row.id(), entry), row));
            }
        }

        private void seen(ProviderEntry entry, String id) {
            if (entry.state() == Kind.PAID && !paidHere.remove(id)) {
                paidThere.add(id);
            }
        }

        private Discrepancy importIfAsked(Problem problem, ProviderEntry entry, String id) {
            Discrepancy found = differenceOf(problem, id, entry);
            if (mode != Mode.IMPORT) {
                return found;
            }
            seen(entry, id);
            return importer.importEntry(entry, found);
        }

        private void collectOurs(Instant from, Instant to) {
            PaymentFilter succeeded = PaymentFilter.succeeded(from, to);
            List<Payment> page = finder.list(succeeded, null, null, PAGE);
            while (!page.isEmpty()) {
                List<String> ids = page.stream()
                        .filter(paid -> !paid.terms().byBank())
                        .map(Payment::id)
                        .toList();
                ours += ids.size();
                ids.stream().filter(id -> !paidThere.remove(id)).forEach(paidHere::add);
                page = finder.list(succeeded, null, page.get(page.size() - 1).id(), PAGE);
            }
        }

        /** A payment at the edge of the range may be missing from the provider's list, so it is looked up. */
        private void checkUnlisted(Payment paid) {
            if (paid.status() != PaymentStatus.SUCCEEDED || isPaidThere(paid)) {
                return;
            }
            Discrepancy found = Discrepancy.of(
                    Problem.NOT_PAID_THERE,
                    paid.id(),
                    paid.providerId(),
                    paid.terms().money());
            // A refund can fail after succeeding, and a person can be wrong. A paid charge stays paid.
            boolean correctable =
                    paid.terms().kind() == PaymentKind.REFUND || paid.reviews().decision() != null;
            if (correctable && mode == Mode.IMPORT) {
                reconciler.requestCheck(paid.id());
                differences.add(found.after(false, "the service will look it up and correct it"));
            } else {
                differences.add(correctable && mode == Mode.FOLLOW_UP ? checkAgain(found, paid) : found);
            }
        }

        private boolean isPaidThere(Payment payment) {
            awaitTurn();
            ProviderAnswer answer = paymentTool
                    .lookUp(payment.movement())
                    .orElse(ProviderAnswer.failure(Kind.UNAVAILABLE, "circuit_open"));
            // A provider that does not know its own id has been given the key of another account.
            if (!answer.healthy() && !"resource_missing".equals(answer.code())) {
                throw new ProviderReadException(answer);
            }
            return answer.kind() == Kind.PAID;
        }

        private Discrepancy checkAgain(Discrepancy found, Payment row) {
            awaitTurn();
            reconciler.checkNow(row.id());
            return payments.get(row.id()).status() == row.status()
                    ? found
                    : found.after(true, "corrected, and flagged for an operator");
        }

        private void checkDispute(ProviderDispute dispute) {
            Payment charge = follower.chargeWith(dispute.chargeProviderId()).orElse(null);
            if (charge == null || charge.disputes().contains(Dispute.of(dispute))) {
                return;
            }
            Discrepancy found =
                    Discrepancy.of(Problem.DISPUTE_DIFFERS, charge.id(), dispute.providerId(), dispute.money());
            if (mode != Mode.REPORT) {
                awaitTurn();
                follower.followNow(charge);
                // The dispute may have moved on since it was listed.
                List<Dispute> stored = payments.get(charge.id()).disputes();
                found = stored.equals(charge.disputes()) && !isCurrent(stored, charge)
                        ? found
                        : found.after(true, "recorded");
            }
            differences.add(found);
        }

        private boolean isCurrent(List<Dispute> stored, Payment charge) {
            return paymentTool.disputesOf(requireNonNull(charge.providerId())).orElse(List.of()).stream()
                    .map(Dispute::of)
                    .allMatch(stored::contains);
        }

        private void awaitTurn() {
            LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1) / settings.lookUpsPerSecond());
        }
    }

    private static Discrepancy differenceOf(Problem problem, String paymentId, ProviderEntry entry) {
        return Discrepancy.of(problem, paymentId, entry.providerId(), entry.money());
    }
}
