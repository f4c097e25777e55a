package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Role;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.policy.ToolSwitchRepository;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Checks that a payment may still be made as it was ordered. A held payment, a paused run and a workflow can all outlive
 * the caller, the payer or the payee that they were accepted with.
 */
@Component
public class AuthorityCheck {

    private final CallerRegistry callers;
    private final PayeeRepository payees;
    private final ToolSwitchRepository switches;
    private final PolicyRegistry policies;

    AuthorityCheck(
            CallerRegistry callers, PayeeRepository payees, ToolSwitchRepository switches, PolicyRegistry policies) {
        this.callers = callers;
        this.payees = payees;
        this.switches = switches;
        this.policies = policies;
    }

    /** Whether the payment's caller may still pay, and its tool is still switched on. */
    public boolean allows(PaymentTerms terms) {
        return objectionTo(terms).isEmpty() && !switchedOff(terms);
    }

    /** Returns the caller's limits in the payment's currency, if the tool is on and the amount is within them. */
    Limits requireWithinPolicy(PaymentTerms terms) {
        if (switchedOff(terms)) {
            throw CommitRefusedException.breaking(PolicyRules.toolOff(Tool.moving(terms.kind())));
        }
        Policy policy = policies.of(terms.caller());
        PolicyRules.brokenLimit(policy, terms.kind(), terms.money(), BigDecimal.ZERO)
                .ifPresent(rule -> {
                    throw CommitRefusedException.breaking(rule);
                });
        return policy.limitsFor(terms.money().currency()).orElseThrow();
    }

    /** A refund reverses its charge, so changes to the payer or the payee do not stop it. */
    Optional<BrakeTrip> objectionTo(PaymentTerms terms) {
        return terms.kind() == PaymentKind.REFUND
                ? objectionTo(terms.caller(), null)
                : objectionTo(terms.caller(), terms.payer()).or(() -> objectionToPayee(terms));
    }

    /** @param payer null if nobody is to be charged */
    public Optional<BrakeTrip> objectionTo(String name, @Nullable Payer payer) {
        Caller caller = callers.named(name).orElse(null);
        if (caller == null) {
            return broken("caller", "removed", "configured", "The caller " + name + " has been removed.");
        }
        if (!caller.roles().contains(Role.CLIENT)) {
            return broken("caller", "no client role", "client role", "The caller " + name + " may no longer pay.");
        }
        if (payer != null && caller.payer() != null && !caller.payer().sameMethodAs(payer)) {
            return broken("payer", "changed", "unchanged", "The caller " + name + " may no longer charge this payer.");
        }
        return Optional.empty();
    }

    private Optional<BrakeTrip> objectionToPayee(PaymentTerms terms) {
        if (terms.payee() == null) {
            return Optional.empty();
        }
        Payee payee = payees.find(terms.payee()).orElse(null);
        if (payee == null) {
            return broken(
                    "payee",
                    "removed",
                    "in the directory",
                    "The payee " + terms.payee() + " has been removed from the directory.");
        }
        return payee.account().equals(terms.destination())
                ? Optional.empty()
                : broken(
                        "payee",
                        "changed",
                        "unchanged",
                        "The account of " + payee.describe() + " has changed since this payment was ordered.");
    }

    private boolean switchedOff(PaymentTerms terms) {
        return switches.disabledFor(terms.caller()).contains(Tool.moving(terms.kind()));
    }

    private static Optional<BrakeTrip> broken(String rule, String observed, String expected, String reason) {
        return Optional.of(PolicyRules.block(rule, observed, expected, reason));
    }
}
