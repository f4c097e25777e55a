package dev.paymentagent.processing;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.decision.Candidate;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Document;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What was read from a request's document. A field that was not found is null.
 *
 * @param exact true for an e-invoice. The fields of any other document are guesses
 * @param candidates what may be due, the likeliest first
 * @param warnings the doubts that it is an open bill. With any, its payment waits for an approver
 * @param unread the pictures and files that were not read
 */
record DocumentResponse(
        @Nullable String seller,
        @Nullable String number,
        @Schema(pattern = Candidate.SIGNED) @Nullable BigDecimal amountDue,
        @Nullable Currency currency,
        @Nullable LocalDate dueDate,
        boolean payable,
        boolean exact,
        List<Candidate> candidates,
        List<String> warnings,
        List<String> unread,
        String sha256,

        @Schema(description = "Present if its text was recognised in a picture, which can misread a digit.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        Boolean scanned,

        @JsonInclude(JsonInclude.Include.NON_NULL) Document.@Nullable Evidence evidence) {

    public static @Nullable DocumentResponse of(@Nullable Decision decision) {
        Document read = decision == null ? null : decision.document();
        return read == null
                ? null
                : new DocumentResponse(
                        read.seller(),
                        read.number(),
                        read.amountDue(),
                        read.currency(),
                        read.dueDate(),
                        read.payable(),
                        read.exact(),
                        read.candidates(),
                        read.notes().warnings(),
                        read.notes().unread(),
                        read.sha256(),
                        read.notes().scanned(),
                        read.evidence());
    }
}
