package dev.paymentagent.batch;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A payment run. Until it is submitted it is only a list. From then on, its payments hold all of its state.
 *
 * @param submittedAt set once every row has been put to the ledger
 */
record Batch(
        String id,
        String caller,
        Instant createdAt,
        @Nullable Instant submittedAt,
        Lines lines) {

    /** @param paymentIds by the number of each row that has a payment */
    record Lines(List<BatchRow> rows, List<String> warnings, Map<Integer, String> paymentIds) {}

    /** What an approver must be told first, since one row is easily missed among a thousand. Null if there is nothing. */
    @Nullable
    String warningAbout(Set<String> possibleCopies) {
        List<Integer> numbers = lines.paymentIds().entrySet().stream()
                .filter(row -> possibleCopies.contains(row.getValue()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        return numbers.isEmpty()
                ? null
                : "Possible duplicates of other payments: " + numbers.size() + ". See row "
                        + numbers.stream().limit(20).map(String::valueOf).collect(joining(", ")) + ".";
    }

    List<BatchRow> rows() {
        return lines.rows();
    }
}
