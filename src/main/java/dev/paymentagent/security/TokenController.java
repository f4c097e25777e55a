package dev.paymentagent.security;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CustomerToken;
import dev.paymentagent.caller.TokenService;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.processing.CustomerService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.http.HttpStatus;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/** The routes by which an application makes a key for one ticket, and ends it early. */
@RestController
@ConditionalOnWebApplication
@Tag(name = "customers")
class TokenController {

    record TokenRequest(
            @Schema(description = "The provider's id for the customer, or an e-mail address.")
            @JsonDeserialize(using = RequestText.NoLookAlikes.class)
            @NotNull
            @NoCardNumber
            String customer,

            @Schema(
                    description = "An ISO 8601 duration or a number of seconds, up to a day.",
                    example = "PT15M",
                    implementation = String.class)
            @JsonDeserialize(using = Lifetime.class)
            @NotNull
            Duration expiresIn,

            @Schema(description = "The most that its charges and refunds may add up to.") @Nullable
            BigDecimal maxAmount,

            @Nullable String currency) {
        @AssertTrue(message = "max_amount and currency must be sent together")
        boolean isLimitWhole() {
            return (maxAmount == null) == (currency == null);
        }
    }

    /** OAuth gives {@code expires_in} in seconds, and this API gives durations in ISO 8601. Neither can be taken for the other. */
    static final class Lifetime extends ValueDeserializer<Duration> {

        @Override
        public Duration deserialize(JsonParser parser, DeserializationContext context) {
            String text = requireNonNullElse(parser.getString(), "").strip();
            return IsoDurations.parse(text.matches("[0-9]+") ? "PT" + text + "S" : text)
                    .filter(life -> life.toSeconds() >= 1 && life.compareTo(Duration.ofDays(1)) <= 0)
                    .orElseThrow(() ->
                            new InvalidInputException("must be from one second to one day, such as \"PT15M\" or 900"));
        }
    }

    /** @param key shown only when the token is made */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record TokenResponse(
            String id,
            @Nullable String key,
            String customer,
            Instant expiresAt,
            @Nullable BigDecimal maxAmount,
            @Nullable Currency currency) {

        static TokenResponse of(CustomerToken token, @Nullable String key) {
            Money max = token.maxAmount();
            return new TokenResponse(
                    token.id(),
                    key,
                    token.scope().name(),
                    token.expiresAt(),
                    max == null ? null : max.amount(),
                    max == null ? null : max.currency());
        }

        @Override
        public String toString() {
            return id;
        }
    }

    private final TokenService tokens;
    private final CustomerService customers;
    private final ApiKeyAuthenticator authenticator;
    private final Clock clock;

    TokenController(TokenService tokens, CustomerService customers, ApiKeyAuthenticator authenticator, Clock clock) {
        this.tokens = tokens;
        this.customers = customers;
        this.authenticator = authenticator;
        this.clock = clock;
    }

    @PostMapping("/tokens")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Make a key that acts as you, for one customer only (client)")
    TokenResponse createToken(
            @AuthenticationPrincipal Caller caller, @Valid @RequestBody TokenRequest request, HttpServletRequest http) {
        Money max = request.maxAmount() == null
                ? null
                : new Money(request.maxAmount(), Money.currency(requireNonNull(request.currency())));
        ApiKeyAuthenticator.Credential parent = authenticator.credentialOf(http);
        CustomerScope scope = customers.requireKnown(CustomerScope.parse(request.customer()));
        Instant expiry = Collections.min(List.of(clock.instant().plus(request.expiresIn()), parent.expiresAt()));
        TokenService.Issued issued =
                tokens.issue(caller.name(), parent.keyHash(), scope, max, expiry.truncatedTo(ChronoUnit.MILLIS));
        return TokenResponse.of(issued.token(), issued.key());
    }

    @DeleteMapping("/tokens/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "End one of your tokens (client)")
    void revokeToken(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        tokens.revoke(caller.name(), id);
    }
}
