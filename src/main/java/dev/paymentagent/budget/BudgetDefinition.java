package dev.paymentagent.budget;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.paymentagent.json.RequestValues;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.web.NamedByPath;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.PositiveOrZero;
import jakarta.validation.constraints.Size;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** A budget as an admin writes it, and as the API and the audit trail show it. */
@JsonIgnoreProperties({
    "id",
    "holder",
    "spent",
    "remaining",
    "count",
    "remaining_count",
    "resets_at",
    "allowances",
    "warnings"
})
@NamedByPath("id")
public record BudgetDefinition(
        @Schema(description = "All callers, if absent.")
        @Size(min = 1, max = 1000, message = BudgetDefinition.NAMES_RULE)
        @Nullable
        List<@NoCardNumber String> callers,

        @Schema(description = "Payee ids. All payees and the merchant, if absent.")
        @Size(min = 1, max = 1000, message = BudgetDefinition.NAMES_RULE)
        @Nullable
        List<@NoCardNumber String> payees,

        @Schema(description = "Gives each caller, payee or customer an allowance of its own.")
        SpendingBudget.@Nullable Each each,

        @Schema(defaultValue = "charge") @Nullable PaymentKind kind,

        @Schema(description = "Needed with max_amount. Payments in other currencies are not counted.") @Nullable
        String currency,

        @Schema(description = "day, week, month, total, or a rolling ISO 8601 duration.", example = "month") @NotNull
        String window,

        @Schema(description = "payments.time-zone, if absent.", example = "Europe/Paris") @Nullable
        String timeZone,

        @JsonDeserialize(using = RequestValues.ZeroOrMore.class) @Nullable
        BigDecimal maxAmount,

        @PositiveOrZero(message = "must not be negative") @Nullable
        Integer maxCount,

        @Schema(defaultValue = "deny") SpendingBudget.@Nullable WhenExceeded whenExceeded) {

    static final String NAMES_RULE = "must have from 1 to 1,000 names. Leave it out to mean all";

    static BudgetDefinition of(SpendingBudget budget) {
        return of(budget, budget.callers(), budget.payees());
    }

    static BudgetDefinition of(
            SpendingBudget budget, @Nullable List<String> callersShown, @Nullable List<String> payeesShown) {
        return new BudgetDefinition(
                callersShown,
                payeesShown,
                budget.each(),
                budget.kind(),
                budget.currency() == null ? null : budget.currency().getCurrencyCode(),
                budget.window().text(),
                budget.timeZone().getId(),
                budget.maxAmount() == null ? null : budget.maxAmount().amount(),
                budget.maxCount() == null ? null : budget.maxCount().intValue(),
                budget.whenExceeded());
    }

    SpendingBudget toBudget(String id, ZoneId usualZone) {
        Currency unit = currency == null ? null : Money.currency(currency);
        return new SpendingBudget(
                id,
                callers,
                payees,
                each,
                requireNonNullElse(kind, PaymentKind.CHARGE),
                unit,
                Window.parse(window),
                timeZone == null ? usualZone : zoneNamed(timeZone),
                maxAmount == null ? null : cap(maxAmount, requireNonNull(unit)),
                maxCount == null ? null : maxCount.longValue(),
                requireNonNullElse(whenExceeded, SpendingBudget.WhenExceeded.DENY),
                id,
                null);
    }

    @AssertTrue(message = "max_amount or max_count is required")
    boolean isCapGiven() {
        return maxAmount != null || maxCount != null;
    }

    @AssertTrue(message = "currency is required with max_amount")
    boolean isCurrencyGiven() {
        return maxAmount == null || currency != null;
    }

    private static ZoneId zoneNamed(String name) {
        try {
            return ZoneId.of(name);
        } catch (DateTimeException unknown) {
            throw new InvalidInputException("time_zone must be an IANA name, such as Europe/Paris");
        }
    }

    private static Money cap(BigDecimal amount, Currency currency) {
        try {
            return new Money(amount, currency);
        } catch (InvalidInputException invalid) {
            throw new InvalidInputException("max_" + invalid.getMessage());
        }
    }
}
