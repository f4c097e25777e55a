package dev.paymentagent.payment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a payment file says about a payment, beside its amount and the payee's IBAN. The texts are already as the file has them, so
 * an approver sees what the bank will.
 *
 * @param remittance what the payee's statement shows
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record BankTransfer(
        String holder, @Nullable String bic, @Nullable String remittance) {

    /** @param paymentReference what the invoice asks to be quoted, if it says */
    public static BankTransfer to(BankAccount account, Labels labels, @Nullable String paymentReference) {
        String remittance = Stream.of(paymentReference, labels.invoiceNumber(), labels.reference(), labels.memo())
                .filter(Objects::nonNull)
                .flatMap(text -> SepaText.creditorReference(text).stream())
                .findFirst()
                .or(() -> Stream.of(quoted(labels.invoiceNumber(), paymentReference), labels.memo(), labels.reference())
                        .filter(Objects::nonNull)
                        .map(text -> SepaText.of(text, account.country(), SepaText.LONGEST_REMITTANCE))
                        .filter(text -> !text.isEmpty())
                        .findFirst())
                .orElse(null);
        return new BankTransfer(account.holderInFile(), account.bic(), remittance);
    }

    private static @Nullable String quoted(@Nullable String number, @Nullable String reference) {
        if (number == null || reference == null) {
            return number == null ? reference : number;
        }
        return reference.contains(number) ? reference : number + " " + reference;
    }
}
