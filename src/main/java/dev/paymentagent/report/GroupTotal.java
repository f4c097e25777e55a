package dev.paymentagent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.decision.Candidate;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * The succeeded payments of one group in one currency. Only the fields that it is grouped by are set.
 *
 * @param count how many charges
 * @param charged before refunds
 * @param disputed what open and lost disputes have taken back
 * @param net negative if the group refunded more than it charged
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record GroupTotal(
        @Nullable String caller,
        @Nullable String payee,
        @Nullable String customer,
        @Nullable LocalDate day,
        Currency currency,
        long count,
        BigDecimal charged,
        BigDecimal refunded,
        BigDecimal disputed,
        @Schema(pattern = Candidate.SIGNED) BigDecimal net) {

    enum Grouping {
        CALLER,
        PAYEE,
        CUSTOMER,
        DAY
    }
}
