package dev.paymentagent.security;

import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Role;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.support.web.Responses;
import java.util.Currency;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Tells a caller who it is and what it is talking to. */
@RestController
class CallerController {

    private record Me(
            String name,
            Set<Role> roles,
            String provider,
            DecidedBy reader,
            Currency defaultCurrency,
            Map<String, Limits> limits) {}

    private final PaymentProvider provider;
    private final PolicyRegistry policies;

    CallerController(PaymentProvider provider, PolicyRegistry policies) {
        this.provider = provider;
        this.policies = policies;
    }

    @GetMapping("/me")
    ResponseEntity<byte[]> me(@AuthenticationPrincipal Caller caller) {
        Policy policy = policies.of(caller.name());
        DecidedBy reader = policy.models().isEmpty() ? DecidedBy.RULES : DecidedBy.MODEL;
        return Responses.ok(new Me(
                caller.name(),
                new TreeSet<>(caller.roles()),
                provider.name(),
                reader,
                policy.defaultCurrency(),
                policy.limits()));
    }
}
