package dev.paymentagent.processing.reconciliation;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.ProviderTags;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderEntry;
import dev.paymentagent.processing.PaymentTool;
import dev.paymentagent.support.Ids;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Compares our books with the provider's, both ways. This is how a restored backup finds the charges that it lost. */
@Service
public class BooksComparison {

    private static final int PAGE = 500;

    public enum Problem {
        /** The provider has moved this money or is moving it, and we have no row. */
        MISSING_HERE,
        /** We say that it succeeded, and the provider does not confirm that. */
        NOT_PAID_THERE,
        /** The provider paid it, and our row says otherwise. */
        NOT_PAID_HERE,
        AMOUNT_DIFFERS,
        /** The provider paid one payment of ours under two ids. */
        PAID_TWICE
    }

    /** {@code repair} says what an import did, or why it could do nothing. */
    public record Difference(
            Problem problem,
            String paymentId,
            @Nullable String providerId,
            Money money,
            boolean repaired,
            String repair) {}

    /** {@code foreign} counts the provider's entries that this service did not make. */
    public record Report(int theirs, int foreign, int ours, List<Difference> differences) {}

    private final PaymentTool paymentTool;
    private final PaymentRepository payments;
    private final PaymentImporter importer;
    private final Reconciler reconciler;

    BooksComparison(
            PaymentTool paymentTool, PaymentRepository payments, PaymentImporter importer, Reconciler reconciler) {
        this.paymentTool = paymentTool;
        this.payments = payments;
        this.importer = importer;
        this.reconciler = reconciler;
    }

    public Report compare(Instant from, Instant to, boolean importing) {
        // Charges come first, since a refund's row refers to its charge's.
        List<ProviderEntry> entries = paymentTool.entries(from, to).stream()
                .sorted(Comparator.comparing(ProviderEntry::kind).thenComparing(ProviderEntry::createdAt))
                .toList();
        List<Difference> differences = new ArrayList<>();
        Set<String> paidThere = new HashSet<>();
        int foreign = 0;
        for (ProviderEntry entry : entries) {
            String id = entry.paymentId();
            if (id == null
                    || (ProviderTags.madeByCheck(entry) && payments.find(id).isEmpty())) {
                foreign++;
            } else if (entry.state() == Kind.PAID && !paidThere.add(id)) {
                differences.add(unrepaired(Problem.PAID_TWICE, id, entry.providerId(), entry.money()));
            } else if (entry.state() == Kind.PAID || entry.state() == Kind.PROCESSING) {
                problemWith(entry, id)
                        .map(problem -> repair(problem, entry, id, importing))
                        .ifPresent(differences::add);
            }
        }
        int ours = checkOurs(from, to, paidThere, importing, differences);
        return new Report(entries.size(), foreign, ours, differences);
    }

    private Optional<Problem> problemWith(ProviderEntry entry, String id) {
        Payment payment = payments.find(id).orElse(null);
        if (payment == null) {
            return Optional.of(Problem.MISSING_HERE);
        }
        if (!payment.terms().money().equals(entry.money())) {
            return Optional.of(Problem.AMOUNT_DIFFERS);
        }
        boolean agrees =
                entry.state() == Kind.PAID ? payment.status() == PaymentStatus.SUCCEEDED : payment.reservesAmount();
        return agrees ? Optional.empty() : Optional.of(Problem.NOT_PAID_HERE);
    }

    private Difference repair(Problem problem, ProviderEntry entry, String id, boolean importing) {
        if (!importing || problem == Problem.AMOUNT_DIFFERS) {
            return unrepaired(problem, id, entry.providerId(), entry.money());
        }
        PaymentImporter.Result result = importer.importEntry(entry, id);
        return new Difference(problem, id, entry.providerId(), entry.money(), result.repaired(), result.note());
    }

    private int checkOurs(
            Instant from, Instant to, Set<String> paidThere, boolean importing, List<Difference> differences) {
        int count = 0;
        String before = Ids.firstAt("pay", to);
        while (true) {
            List<Payment> page = payments
                    .list(new PaymentRepository.Filter(null, PaymentStatus.SUCCEEDED, null, null, before), PAGE)
                    .stream()
                    .filter(payment -> !payment.createdAt().isBefore(from))
                    .toList();
            if (page.isEmpty()) {
                return count;
            }
            // A payment that was approved later, or made at the edge of the range, is not in the provider's list.
            // So each one that is missing from the list is looked up.
            page.stream()
                    .filter(payment -> !paidThere.contains(payment.id()) && !confirmedPaid(payment))
                    .forEach(payment -> differences.add(notPaidThere(payment, importing)));
            count += page.size();
            before = page.get(page.size() - 1).id();
        }
    }

    /** A refund can fail after succeeding, and a person can be wrong. With no webhook, nothing else would correct the row. */
    private Difference notPaidThere(Payment payment, boolean importing) {
        String repair = "";
        if (importing && (payment.terms().kind() == PaymentKind.REFUND || payment.review() != null)) {
            reconciler.requestCheck(payment.id());
            repair = "the service will look it up and correct it";
        }
        return new Difference(
                Problem.NOT_PAID_THERE,
                payment.id(),
                payment.providerId(),
                payment.terms().money(),
                false,
                repair);
    }

    private boolean confirmedPaid(Payment payment) {
        return paymentTool
                .lookUp(payment.movement())
                .filter(answer -> answer.kind() == Kind.PAID)
                .isPresent();
    }

    private static Difference unrepaired(Problem problem, String id, @Nullable String providerId, Money money) {
        return new Difference(problem, id, providerId, money, false, "");
    }
}
