package dev.paymentagent.batch;

import java.time.Instant;
import java.util.List;
import java.util.Map;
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

    List<BatchRow> rows() {
        return lines.rows();
    }
}
