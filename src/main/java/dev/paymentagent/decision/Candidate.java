package dev.paymentagent.decision;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * An amount that may be meant, with the words that it rests on.
 *
 * @param currency null if nothing names one
 */
public record Candidate(
        @Schema(pattern = Candidate.SIGNED) BigDecimal amount,
        @Nullable Currency currency,
        String evidence) {

    /** A correction of an invoice may show a negative amount. */
    public static final String SIGNED = "^-?[0-9]+(\\.[0-9]+)?$";
}
