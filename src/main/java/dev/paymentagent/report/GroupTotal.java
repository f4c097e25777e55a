package dev.paymentagent.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.paymentagent.ledger.MovedAmounts;
import java.time.LocalDate;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** The money of one group in one currency. Only the fields that it is grouped by are set. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record GroupTotal(
        @Nullable String caller,
        @Nullable String payee,
        @Nullable String customer,
        @Nullable LocalDate day,
        Currency currency,
        @JsonUnwrapped MovedAmounts amounts) {

    enum Grouping {
        CALLER,
        PAYEE,
        CUSTOMER,
        DAY
    }
}
