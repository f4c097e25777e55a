package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.agent.core.PolicyRules;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.caller.Role;
import dev.paymentagent.payee.PayeeEntry;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.policy.ToolSwitchRepository;
import dev.paymentagent.support.EnumNames;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Checks that a payment may still be made as it was ordered. A held payment, a paused run and a workflow can all outlive
 * the caller, the powers, the payer or the payee that they were accepted with. It reads them from the database.
 */
@Component
public class AuthorityCheck {

    private final CallerRegistry callers;
    private final PayeeRepository payees;
    private final ToolSwitchRepository switches;
    private final PolicyRegistry policies;
    private final PaymentRepository payments;
    private final Clock clock;
    private final PaymentProvider provider;

    AuthorityCheck(
            CallerRegistry callers,
            PayeeRepository payees,
            ToolSwitchRepository switches,
            PolicyRegistry policies,
            PaymentRepository payments,
            Clock clock,
            PaymentProvider provider) {
        this.callers = callers;
        this.payees = payees;
        this.switches = switches;
        this.policies = policies;
        this.payments = payments;
        this.clock = clock;
        this.provider = provider;
    }

    /** Why the payment could not be committed now, leaving budgets and daily totals aside. */
    public Optional<BrakeTrip> objectionTo(PaymentTerms terms) {
        return objectionFrom(() -> require(terms));
    }

    /** @param payer null if nobody is to be charged */
    public Optional<BrakeTrip> objectionTo(String name, @Nullable Payer payer) {
        return objectionFrom(() -> requireCaller(name, payer));
    }

    /** Groups are only seen in a token, so whoever has a subject is assumed to be in the approvers' group still. */
    boolean mayStillApprove(String recordedName) {
        return callers.current()
                .recordedAs(recordedName)
                .map(caller -> caller.statusAt(clock.instant()) == Caller.Status.ACTIVE
                        && (caller.roles().contains(Role.APPROVER)
                                || !caller.subjects().isEmpty()))
                .orElseGet(() -> Caller.isPersonName(recordedName));
    }

    /** The local user stands for everyone who uses its sandbox. */
    boolean isAnotherPerson(String approver, String recordedName) {
        return callers.current()
                .recordedAs(approver)
                .map(caller -> caller.mayApprove(recordedName))
                .orElseGet(() -> !approver.equals(recordedName));
    }

    public boolean isSuspended(String name) {
        return callers.current().named(name).map(Caller::suspension).isPresent();
    }

    static void requireExactFields(Caller caller, AgentRequest request) {
        if (!caller.powers().instructions()
                && (request.command() instanceof AgentRequest.Instruction
                        || request.command() instanceof AgentRequest.Answer)) {
            throw broken("instructions", "words", "exact fields", Powers.ONLY_FIELDS);
        }
    }

    /** A refund reverses its charge, so changes to the payer or the payee do not stop it. */
    Authority require(PaymentTerms terms) {
        boolean charge = terms.kind() == PaymentKind.CHARGE;
        Caller caller = requireCaller(terms.caller(), charge ? terms.payer() : null);
        PayeeEntry payee = charge ? requirePayee(caller, terms) : null;
        if (terms.refundOf() != null) {
            requireRefundable(caller, payments.get(terms.refundOf()));
        }
        if (charge) {
            requireFeeBelowAmount(terms);
        }
        requireTool(caller, Tool.moving(terms.kind()));
        Policy policy = policies.of(caller);
        boolean capped = charge || caller.powers().limitRefunds();
        PolicyRules.brokenLimit(policy, capped, terms.money(), BigDecimal.ZERO).ifPresent(rule -> {
            throw CommitRefusedException.breaking(rule);
        });
        return new Authority(caller, policy.limitsFor(terms.money().currency()).orElseThrow(), capped, payee);
    }

    private Caller requireCaller(String name, @Nullable Payer payer) {
        Caller caller = callers.current()
                .named(name)
                .orElseThrow(
                        () -> broken("caller", "removed", "configured", "The caller " + name + " has been removed."));
        Caller.Status status = caller.statusAt(clock.instant());
        if (status != Caller.Status.ACTIVE) {
            throw broken(
                    "caller",
                    EnumNames.of(status),
                    "active",
                    "The caller " + name + " is " + EnumNames.of(status) + ".");
        }
        if (!caller.roles().contains(Role.CLIENT)) {
            throw broken("caller", "no client role", "client role", "The caller " + name + " may no longer pay.");
        }
        if (payer != null && !mayCharge(caller, payer)) {
            throw broken("payer", "changed", "unchanged", "The caller " + name + " may no longer charge this payer.");
        }
        return caller;
    }

    private boolean mayCharge(Caller caller, Payer payer) {
        return caller.payer() != null
                ? caller.payer().sameMethodAs(payer)
                : caller.mayNamePayer()
                        || provider.defaultPayer().filter(payer::sameMethodAs).isPresent();
    }

    private @Nullable PayeeEntry requirePayee(Caller caller, PaymentTerms terms) {
        String id = terms.payee();
        if (id == null) {
            if (caller.powers().requirePayee()) {
                throw broken("require_payee", "no payee", "a payee", "This caller must name a payee.");
            }
            return null;
        }
        if (!caller.powers().payees().includes(id)) {
            throw broken("payees", id, "one of the caller's payees", "This caller may not pay the payee " + id + ".");
        }
        PayeeEntry entry = payees.entry(id)
                .orElseThrow(() -> broken(
                        "payee",
                        "removed",
                        "in the directory",
                        "The payee " + id + " has been removed from the directory."));
        if (!entry.payee().account().equals(terms.destination())) {
            throw broken(
                    "payee",
                    "changed",
                    "unchanged",
                    "The account of " + entry.payee().describe() + " has changed since this payment was ordered.");
        }
        return entry;
    }

    private static void requireFeeBelowAmount(PaymentTerms terms) {
        Money fee = terms.applicationFee();
        if (fee != null && !terms.money().exceeds(fee.amount())) {
            throw broken(
                    "application_fee",
                    fee.toString(),
                    "less than " + terms.money(),
                    "The application fee of " + fee + " would leave the payee nothing.");
        }
    }

    private static void requireRefundable(Caller caller, Payment charge) {
        String owner = charge.terms().caller();
        if (!caller.paymentOwners().contains(owner)) {
            throw broken(
                    "refunds_for",
                    owner,
                    "a caller that it refunds for",
                    "This caller may no longer refund the payments of " + owner + ".");
        }
    }

    private void requireTool(Caller caller, Tool tool) {
        if (!caller.powers().mayUse(tool)) {
            throw CommitRefusedException.breaking(PolicyRules.toolWithheld(tool));
        }
        if (switches.disabledFor(caller.name()).contains(tool)) {
            throw CommitRefusedException.breaking(PolicyRules.toolOff(tool));
        }
    }

    private static Optional<BrakeTrip> objectionFrom(Runnable check) {
        try {
            check.run();
            return Optional.empty();
        } catch (CommitRefusedException refused) {
            return Optional.of(refused.trips().get(0));
        }
    }

    private static CommitRefusedException broken(String rule, String observed, String expected, String reason) {
        return CommitRefusedException.breaking(PolicyRules.block(rule, observed, expected, reason));
    }
}
