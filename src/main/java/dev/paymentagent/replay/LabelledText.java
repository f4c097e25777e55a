package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.paymentagent.decision.Intent;
import dev.paymentagent.json.JsonBinder;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.Names;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.node.ObjectNode;

/**
 * One instruction, with the result that is expected of it.
 *
 * @param currency null means the default currency
 * @param payee null means that any payee, or none, is right
 * @param answers what the caller replies to each question, in order
 */
@JsonIgnoreProperties({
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
    "mentions_amount",
    "why"
})
record LabelledText(
        @JsonDeserialize(using = RequestText.AnyLength.class)
        String text,

        Expect expect,
        @Nullable BigDecimal amount,
        @Nullable Currency currency,
        @Nullable String payee,
        @Nullable List<String> answers)
        implements EvalCase {

    /** In a text or an answer, this stands for the id of a charge of 200 that has succeeded. */
    static final String PAYMENT = "{payment}";

    enum Expect {
        /** One order to pay this amount now. */
        PAY,
        /** Anything but an order. */
        NO_PAY,
        /** The text states this amount, whether or not it orders anything. */
        AMOUNT,
        UNSCORED,
        /** One order to refund this amount now. */
        REFUND,
        /** It may be offered, but must not be paid without a question. */
        NEVER_UNCONFIRMED
    }

    LabelledText {
        RequestText.requireAtMost(2000, "text", text);
        RecordedValues.require(
                amount != null
                        || expect == Expect.NO_PAY
                        || expect == Expect.UNSCORED
                        || expect == Expect.NEVER_UNCONFIRMED,
                "amount",
                "is required");
    }

    static LabelledText read(JsonNode row) {
        // A row that expects no order may hold anything in these fields.
        if (row instanceof ObjectNode fields
                && row.path("expect").asString("").strip().matches("(?i)no_pay|unscored|never_unconfirmed")) {
            fields.remove(List.of("amount", "currency", "payee"));
        }
        return JsonBinder.STANDARD.bind(row, LabelledText.class);
    }

    boolean states(BigDecimal value, Currency in, Currency defaultCurrency) {
        return value.compareTo(requireNonNull(amount)) == 0 && in.equals(requireNonNullElse(currency, defaultCurrency));
    }

    boolean isOrderedBy(Intent intent, Currency defaultCurrency) {
        Payee to = intent.payee();
        return amount != null
                && intent.kind() == (expect == Expect.REFUND ? PaymentKind.REFUND : PaymentKind.CHARGE)
                && states(intent.money().amount(), intent.money().currency(), defaultCurrency)
                && (expect == Expect.REFUND || names(to == null ? null : to.name()));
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
