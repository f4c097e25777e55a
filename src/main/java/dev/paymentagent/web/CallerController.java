package dev.paymentagent.web;

import dev.paymentagent.cashier.Policies;
import dev.paymentagent.payment.DecidedBy;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.run.Limits;
import dev.paymentagent.run.Policy;
import dev.paymentagent.settings.Caller;
import dev.paymentagent.settings.Role;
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
    private final Policies policies;

    CallerController(PaymentProvider provider, Policies policies) {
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
