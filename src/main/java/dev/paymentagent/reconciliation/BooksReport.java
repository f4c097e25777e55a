package dev.paymentagent.reconciliation;

import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a comparison of the books found.
 *
 * @param theirs how many charges and refunds the provider listed
 * @param foreign how many of those have nothing to do with the ledger
 * @param ours how many succeeded payments the ledger has
 * @param disputesChecked false if the provider, or its key, cannot report disputes
 */
public record BooksReport(int theirs, int foreign, int ours, boolean disputesChecked, List<Discrepancy> differences) {

    public enum Problem {
        /** The provider has moved this money or is moving it, and we have no row. */
        MISSING_HERE,
        /** We say that it succeeded, and the provider does not confirm that. */
        NOT_PAID_THERE,
        /** The provider paid it, and our row says otherwise. */
        NOT_PAID_HERE,
        AMOUNT_DIFFERS,
        /** The provider paid one payment of ours under two ids. */
        PAID_TWICE,
        /** One of our charges was refunded elsewhere, and the ledger does not have that refund. */
        OUTSIDE_REFUND,
        /** The ledger lacks a dispute of one of our charges, or has it in another state. */
        DISPUTE_DIFFERS
    }

    /**
     * @param paymentId for an outside refund or a dispute, that of its charge
     * @param repair what was done about it, or why nothing could be. Empty if nothing was tried
     */
    public record Discrepancy(
            Problem problem,
            String paymentId,
            @Nullable String providerId,
            BigDecimal amount,
            Currency currency,
            boolean repaired,
            String repair) {

        static Discrepancy of(Problem problem, String paymentId, @Nullable String providerId, Money money) {
            return new Discrepancy(problem, paymentId, providerId, money.amount(), money.currency(), false, "");
        }

        Discrepancy after(boolean mended, String what) {
            return new Discrepancy(problem, paymentId, providerId, amount, currency, mended, what);
        }
    }

    public long unrepaired() {
        return differences.stream().filter(found -> !found.repaired()).count();
    }
}
