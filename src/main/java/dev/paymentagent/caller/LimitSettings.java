package dev.paymentagent.caller;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.json.RequestValues;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.SettingException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.math.BigDecimal;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;

/** Limits in one currency. A field that is not set keeps the more general value. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record LimitSettings(
        @Limit @Nullable BigDecimal perPayment,

        @Limit @Nullable BigDecimal perDay,

        @Limit @Nullable BigDecimal approvalAbove,

        @Limit @Nullable BigDecimal secondApprovalAbove) {

    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonDeserialize(using = RequestValues.ZeroOrMore.class)
    @JsonSerialize(using = RequestValues.WithoutExponent.class)
    @interface Limit {}

    private static final BigDecimal LARGEST = new BigDecimal("999999999999999");
    private static final Limits USUAL =
            new Limits(new BigDecimal(10_000), new BigDecimal(50_000), new BigDecimal(1000), null);
    public static final Map<String, Limits> DEFAULTS = Map.of("USD", USUAL, "EUR", USUAL, "GBP", USUAL);

    public static LimitSettings of(Limits limits) {
        return new LimitSettings(
                limits.perPayment(), limits.perDay(), limits.approvalAbove(), limits.secondApprovalAbove());
    }

    static Map<String, Limits> overlay(
            String prefix, Map<String, LimitSettings> settings, Map<String, Limits> general) {
        Map<String, Limits> limits = new TreeMap<>(general);
        settings.forEach((key, given) -> {
            String code = currency(prefix + "." + key, key).getCurrencyCode();
            limits.put(code, given.over(prefix + "." + code, Optional.ofNullable(limits.get(code))));
        });
        return limits;
    }

    public static Currency currency(String setting, String code) {
        try {
            return Money.currency(code);
        } catch (InvalidInputException unknown) {
            throw new SettingException(setting + ": " + unknown.getMessage());
        }
    }

    private Limits over(String prefix, Optional<Limits> general) {
        return new Limits(
                pick(prefix + ".per-payment", perPayment, general.map(Limits::perPayment)),
                pick(prefix + ".per-day", perDay, general.map(Limits::perDay)),
                pick(prefix + ".approval-above", approvalAbove, general.map(Limits::approvalAbove)),
                secondApprovalAbove == null
                        ? general.map(Limits::secondApprovalAbove).orElse(null)
                        : pick(prefix + ".second-approval-above", secondApprovalAbove, Optional.empty()));
    }

    private static BigDecimal pick(String setting, @Nullable BigDecimal given, Optional<BigDecimal> general) {
        BigDecimal value = Optional.ofNullable(given)
                .or(() -> general)
                .orElseThrow(() -> new SettingException(setting + " must be set: this currency has no default limits"));
        SettingException.require(
                value.signum() >= 0 && value.compareTo(LARGEST) <= 0, setting + " must be from 0 to " + LARGEST);
        return value;
    }
}
