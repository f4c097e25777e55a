package dev.paymentagent.agent.core;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.BrakeTrip;
import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.agent.api.RiskClass;
import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.support.ErrorCode;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.TreeSet;

/** The rules that refuse or hold a payment. The ledger checks again those that a concurrent request could break. */
public final class PolicyRules {

    public static final String NO_PAYER =
            "customer and payment_method are required: this caller has no configured payer, and needs the power name_payer to send them";

    private PolicyRules() {}

    /**
     * The first limit that forbids the money, given what was spent today.
     *
     * @param capped false for a refund to which only the list of currencies applies
     */
    public static Optional<BrakeTrip> brokenLimit(Policy policy, boolean capped, Money money, BigDecimal spentToday) {
        Limits limits = policy.limitsFor(money.currency()).orElse(null);
        if (limits == null) {
            String enabled = String.join(", ", new TreeSet<>(policy.limits().keySet()));
            String reason = money.currency() + " is not enabled. "
                    + (enabled.isEmpty()
                            ? "This caller has no limits in any currency."
                            : "The enabled currencies are " + enabled + ".");
            return Optional.of(block("currency", money.currency(), enabled, reason));
        }
        if (!capped) {
            return Optional.empty();
        }
        if (money.exceeds(limits.perPayment())) {
            String reason = money + " is above the limit of " + limits.perPayment() + " for one payment.";
            return Optional.of(block("per_payment", money.amount(), limits.perPayment(), reason));
        }
        if (money.exceeds(limits.perDay().subtract(spentToday))) {
            return Optional.of(overDailyLimit(money, spentToday, limits));
        }
        return Optional.empty();
    }

    public static BrakeTrip overDailyLimit(Money money, BigDecimal spentToday, Limits limits) {
        return block(
                "per_day",
                spentToday.add(money.amount()),
                limits.perDay(),
                money + " would pass the daily limit of " + limits.perDay() + ". Pending payments count towards it.");
    }

    public static BrakeTrip overRefundable(Money money, Money refundable) {
        return block(
                "refundable",
                money.amount(),
                refundable.amount(),
                refundable
                        + " of that payment can be refunded. Only a succeeded charge can be, and pending refunds count.");
    }

    public static BrakeTrip toolOff(Tool tool) {
        return block(
                "tool_disabled", tool.toolName(), "enabled", "An operator has switched " + tool.toolName() + " off.");
    }

    public static BrakeTrip toolWithheld(Tool tool) {
        return block(
                "tools",
                tool.toolName(),
                "one of the caller's tools",
                "This caller may not use " + tool.toolName() + ".");
    }

    /** The trip that holds a payment above the approval threshold. */
    public static Optional<BrakeTrip> needsApproval(Limits limits, Money money) {
        BigDecimal threshold = limits.holdAbove();
        if (!money.exceeds(threshold)) {
            return Optional.empty();
        }
        String reason = money + " is above the approval threshold of " + threshold + ".";
        return Optional.of(BrakeTrip.of(
                "policy:approval", "above_threshold", money.amount(), threshold, BrakeTrip.Action.ESCALATE, reason));
    }

    static Optional<Outcome> duplicateReference(RunContext run) {
        return Optional.ofNullable(run.request().reference())
                .map(reference -> run.ask(new Lookups.Reference(reference)))
                .filter(holder -> holder.runId() != null)
                .map(Outcome::duplicateOf);
    }

    static Optional<Outcome> switchedOff(RunContext run) {
        Tool tool = Tool.moving(run.kind());
        // An answer or the model may yet give the order's direction. The commit checks the tool that is used in the
        // end.
        boolean eitherWay = run.hasText()
                && run.analysis().kinds().size() != 1
                && !run.policy().withholds(Tool.REFUND_PAYMENT);
        if (run.riskClass() == RiskClass.READS || eitherWay || run.request().command() instanceof AgentRequest.Answer) {
            return Optional.empty();
        }
        if (run.policy().withholds(tool)) {
            return Optional.of(deny(run, toolWithheld(tool)));
        }
        return run.disabledTools().contains(tool) ? Optional.of(deny(run, toolOff(tool))) : Optional.empty();
    }

    /** An amount in a refund's fields that its payment's currency cannot hold is an invalid request. */
    static Optional<Outcome> unpayableRefund(BigDecimal amount, Findings findings) {
        try {
            findings.parts()
                    .payments()
                    .forEach(payment -> new Money(amount, payment.value().currency()));
            return Optional.empty();
        } catch (InvalidInputException unpayable) {
            return Optional.of(Outcome.refuse(ErrorCode.INVALID_REQUEST, requireNonNull(unpayable.getMessage())));
        }
    }

    static Outcome check(RunContext run, Outcome.Payable proposal) {
        Intent intent = proposal.intent();
        if (intent.kind() == PaymentKind.CHARGE && run.request().payer() == null) {
            return Outcome.refuse(ErrorCode.INVALID_REQUEST, NO_PAYER);
        }
        Money money = intent.money();
        Lookups.Standing standing = run.ask(new Lookups.Allowance(money));
        // A payment with a time counts on the day when it is sent, and is checked against that day's total then.
        BigDecimal spent = run.request().payAt() == null ? standing.spentToday() : BigDecimal.ZERO;
        Optional<BrakeTrip> broken = brokenLimit(run.policy(), intent.kind() == PaymentKind.CHARGE, money, spent);
        run.record("policy_check", new Check(intent, broken.isEmpty()));
        if (broken.isPresent()) {
            return deny(run, broken.get());
        }
        if (standing.providerObjection() != null) {
            return Outcome.refuse(ErrorCode.INVALID_REQUEST, standing.providerObjection());
        }
        Optional<BrakeTrip> hold =
                needsApproval(run.policy().limitsFor(money.currency()).orElseThrow(), money);
        hold.ifPresent(run::trip);
        return hold.isPresent() ? proposal.held(hold.get().reason()) : proposal;
    }

    static Outcome deny(RunContext run, BrakeTrip trip) {
        run.trip(trip);
        return Outcome.refuse(ErrorCode.POLICY_DENIED, trip.reason());
    }

    public static BrakeTrip block(String rule, Object observed, Object threshold, String reason) {
        return BrakeTrip.of("policy:" + rule, "rule_broken", observed, threshold, BrakeTrip.Action.STOP, reason);
    }

    record Check(Intent intent, boolean withinLimits) {}
}
