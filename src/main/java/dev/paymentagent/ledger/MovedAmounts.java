package dev.paymentagent.ledger;

import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;

/**
 * What some payments in one currency add up to. In a period, any of these can be negative, since money can come back.
 *
 * @param count how many charges
 * @param charged before refunds
 * @param disputed what disputes have taken back
 * @param net charged, less refunded and disputed
 * @param received the part of net that the merchant kept
 * @param paidOut the part of net that went to payees
 */
public record MovedAmounts(
        long count,
        @Schema(pattern = MovedAmounts.SIGNED) BigDecimal charged,
        @Schema(pattern = MovedAmounts.SIGNED) BigDecimal refunded,
        @Schema(pattern = MovedAmounts.SIGNED) BigDecimal disputed,
        @Schema(pattern = MovedAmounts.SIGNED) BigDecimal net,
        @Schema(pattern = MovedAmounts.SIGNED) BigDecimal received,
        @Schema(pattern = MovedAmounts.SIGNED) BigDecimal paidOut) {

    static final String SIGNED = "^-?[0-9]+(\\.[0-9]+)?$";
}
