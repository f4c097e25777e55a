package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Role;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Whether a payment may still be made as it was ordered. A held payment, a paused run and a workflow can all outlive
 * the caller, the payer or the payee that they were accepted with.
 */
@Component
public class AuthorityCheck {

    private final CallerRegistry callers;
    private final PayeeRepository payees;

    AuthorityCheck(CallerRegistry callers, PayeeRepository payees) {
        this.callers = callers;
        this.payees = payees;
    }

    /** Call it inside the commit that would hold or send the payment. It undoes that commit if anything has changed. */
    public void require(PaymentTerms terms) {
        objectionTo(terms).ifPresent(rule -> {
            throw CommitRefusedException.by(rule);
        });
    }

    /** A refund goes back the way that its charge came, whatever has become of that payer and payee. */
    public Optional<BrakeTrip> objectionTo(PaymentTerms terms) {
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

    private static Optional<BrakeTrip> broken(String rule, String observed, String expected, String reason) {
        return Optional.of(PolicyRules.block(rule, observed, expected, reason));
    }
}
