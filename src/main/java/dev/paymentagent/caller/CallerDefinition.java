package dev.paymentagent.caller;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.json.StrictJson;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PayerFields;
import dev.paymentagent.web.NamedByPath;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A caller as an admin writes it. The database and the audit trail hold the same form, with every default filled in. */
@JsonIgnoreProperties({"name", "source", "status", "suspension", "keys", "warnings"})
@NamedByPath("name")
public record CallerDefinition(
        @Schema(description = "client, if absent.") @Size(min = 1, message = "must name at least one role") @Nullable
        List<Role> roles,

        @Schema(description = "The sub claims of its single sign-on tokens.")
        @Size(max = 20, message = CallerDefinition.AT_MOST)
        @Nullable
        List<String> subjects,

        @NoCardNumber @Nullable String customer,
        @NoCardNumber @Nullable String paymentMethod,

        @Pattern(regexp = Payer.TYPE_PATTERN, message = Payer.TYPE_RULE) @NoCardNumber @Nullable
        String paymentMethodType,

        @NoCardNumber @Nullable String mandate,
        @Nullable OffsetDateTime expiresAt,

        @Schema(description = "If absent, all but refund_payment, which refunds_for or checkout_refunds adds.")
        @Nullable
        List<Tool> tools,

        @Schema(description = "An array of payee ids, or \"*\". None, if absent.", implementation = Object.class)
        @Nullable
        PayeeScope payees,

        @Schema(description = "Forbids payments to the merchant.") @Nullable
        Boolean requirePayee,

        @Schema(description = "Other callers whose payments it may read and refund.")
        @Size(max = 20, message = CallerDefinition.AT_MOST)
        @Nullable
        List<@NoCardNumber String> refundsFor,

        @Schema(description = "Lets it choose who is charged.") @Nullable
        Boolean namePayer,

        @Schema(description = "If false, it can send only exact fields. true, if absent.") @Nullable
        Boolean instructions,

        @Schema(description = "An ISO 8601 duration. PT24H, if absent.") @Nullable
        String duplicateWindow,

        @Schema(description = "By currency code. It can use no other currency.") @Nullable
        Map<String, LimitSettings> limits,

        @Schema(description = "What an instruction may pay with no question. none, if absent.") @Nullable
        TrustModel trustModel,

        @Schema(
                description =
                        "How old a charge made elsewhere may be, for it to find and refund that charge. Off, if absent.",
                example = "P90D")
        @Nullable
        String checkoutRefunds)
        implements PayerFields {

    static final String AT_MOST = "must be an array of at most {max} strings";

    /** @param limits the limits that are in force, with the defaults that apply */
    public static CallerDefinition of(Caller caller, Map<String, Limits> limits) {
        Powers powers = caller.powers();
        Optional<Payer> payer = Optional.ofNullable(caller.payer());
        Map<String, LimitSettings> written = new TreeMap<>();
        limits.forEach((currency, own) -> written.put(currency, LimitSettings.of(own)));
        return new CallerDefinition(
                caller.roles().stream().sorted().toList(),
                caller.subjects(),
                payer.map(Payer::customer).orElse(null),
                payer.map(Payer::paymentMethod).orElse(null),
                payer.map(Payer::paymentMethodType).orElse(null),
                payer.map(Payer::mandate).orElse(null),
                caller.expiresAt() == null ? null : caller.expiresAt().atOffset(ZoneOffset.UTC),
                powers.tools().stream().sorted().toList(),
                powers.payees(),
                powers.requirePayee(),
                powers.refundsFor(),
                powers.namePayer(),
                powers.instructions(),
                IsoDurations.format(powers.duplicateWindow()),
                written,
                powers.trustModel(),
                powers.refundsCheckout() ? IsoDurations.format(powers.checkoutRefunds()) : null);
    }

    @AssertTrue(message = "customer and payment_method must be sent together")
    boolean isBoundToOneMethod() {
        return customer == null || paymentMethod != null;
    }

    /** Whatever is absent takes its safest value. */
    Caller toCaller(String name) {

        return new Caller(
                name,
                Caller.Source.API,
                roles == null ? Set.of(Role.CLIENT) : Set.copyOf(roles),
                distinct(subjects),
                payer(),
                powers(),
                expiresAt == null ? null : expiresAt.toInstant(),
                null);
    }

    private Powers powers() {
        Duration oldestCharge = IsoDurations.parse(requireNonNullElse(checkoutRefunds, "PT0S"))
                .filter(Powers::isAge)
                .orElseThrow(() -> new InvalidInputException("checkout_refunds " + Powers.AGE_RULE));
        Set<Tool> usual = Tool.usual();
        if (distinct(refundsFor).isEmpty() && oldestCharge.isZero()) {
            usual.remove(Tool.REFUND_PAYMENT);
        }
        Duration window = IsoDurations.parse(requireNonNullElse(duplicateWindow, "PT24H"))
                .filter(Powers::isWindow)
                .orElseThrow(() -> new InvalidInputException("duplicate_window " + Powers.WINDOW_RULE));
        Map<String, LimitSettings> byCode = limitsByCode();
        return new Powers(
                Set.copyOf(requireNonNullElse(tools, usual)),
                requireNonNullElse(payees, PayeeScope.NONE),
                Boolean.TRUE.equals(requirePayee),
                distinct(refundsFor),
                true,
                Boolean.TRUE.equals(namePayer),
                !Boolean.FALSE.equals(instructions),
                window,
                Set.copyOf(byCode.keySet()),
                byCode,
                requireNonNullElse(trustModel, TrustModel.NONE),
                oldestCharge);
    }

    private Map<String, LimitSettings> limitsByCode() {
        Map<String, LimitSettings> byCode = new TreeMap<>();
        requireNonNullElse(limits, Map.<String, LimitSettings>of()).forEach((given, own) -> {
            String code;
            try {
                code = Money.currency(given).getCurrencyCode();
            } catch (InvalidInputException unknown) {
                throw new InvalidInputException(
                        "limits has " + StrictJson.quoted(given) + ", which is not an ISO 4217 code");
            }
            if (byCode.put(code, own) != null) {
                throw new InvalidInputException("limits has " + code + " twice");
            }
        });
        return byCode;
    }

    private static List<String> distinct(@Nullable List<String> values) {
        return values == null ? List.of() : values.stream().distinct().toList();
    }
}
