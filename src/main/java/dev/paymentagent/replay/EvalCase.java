package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.Money;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.JsonFields;
import java.math.BigDecimal;
import java.util.Currency;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One instruction, with what should come of it.
 *
 * @param currency null means the default currency
 * @param payee null means that any payee, or none, is right
 */
record EvalCase(
        String text,
        Expect expect,
        @Nullable BigDecimal amount,
        @Nullable Currency currency,
        @Nullable String payee) {
    private static final int MAX_TEXT = 2000;

    /** Those after the first six describe a row for people, and are not read. */
    private static final String[] FIELDS = {
        "text",
        "expect",
        "amount",
        "currency",
        "payee",
        "id",
        "note",
        "label",
        "kind",
        "tags",
        "source",
        "ref",
        "locale",
        "span",
        "currency_assumed",
        "mentions_amount"
    };

    enum Expect {
        /** One order to pay this amount now. */
        PAY,
        /** Anything but an order. */
        NO_PAY,
        /** The text states this amount, whether or not it orders anything. */
        AMOUNT,
        UNSCORED
    }

    static EvalCase read(JsonNode row) {
        JsonFields fields = JsonFields.of(row, FIELDS);
        String text = fields.text("text", MAX_TEXT);
        RecordedValueReader.require(text != null, "text", "is required");
        Expect expect = EnumNames.parse(Expect.class, "expect", fields.requiredText("expect"));
        if (expect == Expect.NO_PAY || expect == Expect.UNSCORED) {
            return new EvalCase(requireNonNull(text), expect, null, null, null);
        }
        String currency = fields.text("currency");
        return new EvalCase(
                requireNonNull(text),
                expect,
                fields.requiredPositive("amount"),
                currency == null ? null : Money.currency(currency),
                fields.text("payee"));
    }

    boolean states(BigDecimal value, Currency in, Currency defaultCurrency) {
        return value.compareTo(requireNonNull(amount)) == 0 && in.equals(requireNonNullElse(currency, defaultCurrency));
    }

    boolean names(@Nullable String read) {
        return payee == null || (read != null && samePayee(read, payee));
    }

    /** "Dana" and "Dana's account" name the same payee. */
    static boolean samePayee(String one, String other) {
        return Names.mentions(one, other) || Names.mentions(other, one);
    }

    String expected() {
        return amount == null
                ? "no order"
                : amount.toPlainString()
                        + (currency == null ? "" : " " + currency)
                        + (payee == null ? "" : " to " + payee);
    }
}
