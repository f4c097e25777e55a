package dev.paymentagent.batch;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Rail;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One row of a batch, as it was read and checked.
 *
 * @param row counts from 1
 * @param line its line in the CSV file
 * @param account the IBAN, or the account at the provider
 * @param problems why it cannot be paid
 * @param warnings what its approver should know
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record BatchRow(
        int row,
        @Nullable Integer line,
        RowTerms terms,
        @Nullable String payeeName,
        @Nullable Rail rail,
        @Nullable String account,
        List<String> problems,
        List<String> warnings) {

    /**
     * A part is null if it was left out, or could not be read.
     *
     * @param payee the directory's id. For a row with problems, it is the name as it was given
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record RowTerms(
            @Nullable String payee,
            @Nullable BigDecimal amount,
            @Nullable Currency currency,
            @Nullable String invoiceNumber,
            @Nullable String memo,
            @Nullable Instant payAt) {

        Money money() {
            return new Money(requireNonNull(amount), requireNonNull(currency));
        }

        RowTerms to(Payee found) {
            return new RowTerms(found.id(), amount, currency, invoiceNumber, memo, payAt);
        }
    }

    BatchRow with(List<String> newProblems, List<String> newWarnings) {
        return new BatchRow(row, line, terms, payeeName, rail, account, newProblems, newWarnings);
    }

    BatchRow refused(String why) {
        return with(List.of(why), List.of());
    }
}
