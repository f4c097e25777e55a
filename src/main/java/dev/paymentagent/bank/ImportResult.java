package dev.paymentagent.bank;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.Money;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an upload said. Each list has at most 1,000 items, and each count is of all.
 *
 * @param matched what was said about our payments, whether or not it was news
 * @param needsReview what may be about a payment, which has been flagged for a person
 * @param unmatched debits, returns and statuses that are about none of our payments
 * @param otherCredits how many credits were money coming in, and were passed over
 * @param skipped the files and statements that were not read, and why
 */
record ImportResult(
        int matchedCount,
        int needsReviewCount,
        int unmatchedCount,
        int otherCredits,
        List<ReportItem> matched,
        List<ReportItem> needsReview,
        List<ReportItem> unmatched,
        List<String> skipped) {

    enum ReportFinding {
        PAID,
        ACCEPTED,
        REJECTED,
        RETURNED,
        DUPLICATE,
        UNDECIDED,
        NEEDS_REVIEW,
        UNMATCHED
    }

    /**
     * @param changed false if the ledger knew it already
     * @param reference the bank's end-to-end id, or its id for the file
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record ReportItem(
            ReportFinding result,
            @Nullable String paymentId,
            boolean changed,
            String message,
            @Nullable String reference,
            @Nullable BigDecimal amount,
            @Nullable String currency,
            @Nullable String bookedOn) {

        static ReportItem about(Payment payment, ReportFinding result, boolean changed, String message) {
            Money money = payment.terms().money();
            return new ReportItem(
                    result,
                    payment.id(),
                    changed,
                    message,
                    null,
                    money.amount(),
                    money.currency().getCurrencyCode(),
                    null);
        }

        static ReportItem unmatched(Booking booking, String message) {
            return new ReportItem(
                    ReportFinding.UNMATCHED,
                    null,
                    false,
                    message,
                    booking.reference(),
                    booking.amount(),
                    booking.currency(),
                    booking.day());
        }

        static ReportItem unmatched(String reference, String message) {
            return new ReportItem(ReportFinding.UNMATCHED, null, false, message, reference, null, null, null);
        }
    }

    /** Collects the items of one upload. */
    static final class Tally {
        private static final int MOST_LISTED = 1000;

        private final Map<ReportFinding, Integer> counts = new EnumMap<>(ReportFinding.class);
        private final Map<ReportFinding, List<ReportItem>> lists = new EnumMap<>(ReportFinding.class);
        private int otherCredits;

        void add(ReportItem item) {
            ReportFinding list = item.result() == ReportFinding.NEEDS_REVIEW || item.result() == ReportFinding.UNMATCHED
                    ? item.result()
                    : ReportFinding.PAID;
            if (counts.merge(list, 1, Integer::sum) <= MOST_LISTED) {
                lists.computeIfAbsent(list, any -> new ArrayList<>()).add(item);
            }
        }

        void addOtherCredit() {
            otherCredits++;
        }

        ImportResult result(List<String> skipped) {
            return new ImportResult(
                    counts.getOrDefault(ReportFinding.PAID, 0),
                    counts.getOrDefault(ReportFinding.NEEDS_REVIEW, 0),
                    counts.getOrDefault(ReportFinding.UNMATCHED, 0),
                    otherCredits,
                    lists.getOrDefault(ReportFinding.PAID, List.of()),
                    lists.getOrDefault(ReportFinding.NEEDS_REVIEW, List.of()),
                    lists.getOrDefault(ReportFinding.UNMATCHED, List.of()),
                    skipped.stream().limit(MOST_LISTED).toList());
        }
    }
}
