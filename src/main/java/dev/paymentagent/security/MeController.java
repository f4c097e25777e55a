package dev.paymentagent.security;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.agent.PolicyRegistry;
import dev.paymentagent.calendar.CompanyCalendar;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.PayeeScope;
import dev.paymentagent.caller.Role;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.PaymentProvider;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a caller its name, roles and limits, and which provider and reader the service uses. */
@RestController
@Tag(name = "operations")
class MeController {

    record Me(
            String name,
            Set<Role> roles,
            String provider,

            @Schema(description = "Which of the provider's accounts is used, such as test or live.")
            String mode,

            String timeZone,
            DecidedBy reader,
            Currency defaultCurrency,
            Map<String, Limits> limits,
            List<Tool> tools,

            @Schema(description = "An array of payee ids, or \"*\".", implementation = Object.class)
            PayeeScope payees,

            List<String> refundsFor,
            boolean namePayer,
            boolean instructions,

            @Schema(description = "The tools that an operator has switched off for it, or for everyone.")
            List<Tool> switchedOff,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String checkoutRefunds,

            @JsonInclude(JsonInclude.Include.NON_NULL) TokenController.@Nullable TokenResponse token) {}

    private final PaymentProvider provider;
    private final PolicyRegistry policies;
    private final CallerRegistry callers;
    private final CompanyCalendar calendar;

    MeController(PaymentProvider provider, PolicyRegistry policies, CallerRegistry callers, CompanyCalendar calendar) {
        this.provider = provider;
        this.policies = policies;
        this.callers = callers;
        this.calendar = calendar;
    }

    @GetMapping("/me")
    @Operation(summary = "The caller's name, roles and limits")
    Me whoAmI(@AuthenticationPrincipal Caller caller) {
        Policy policy = policies.of(caller);
        DecidedBy reader = policy.models().isEmpty() ? DecidedBy.RULES : DecidedBy.MODEL;
        return new Me(
                caller.name(),
                new TreeSet<>(caller.roles()),
                provider.name(),
                provider.mode(),
                calendar.timeZone().getId(),
                reader,
                policy.defaultCurrency(),
                policy.limits(),
                caller.powers().tools().stream().sorted().toList(),
                caller.powers().payees(),
                caller.powers().refundsFor(),
                caller.mayNamePayer(),
                caller.powers().instructions(),
                callers.current().switches().disabledFor(caller.name()),
                caller.powers().refundsCheckout()
                        ? IsoDurations.format(caller.powers().checkoutRefunds())
                        : null,
                caller.token() == null ? null : TokenController.TokenResponse.of(caller.token(), null));
    }
}
