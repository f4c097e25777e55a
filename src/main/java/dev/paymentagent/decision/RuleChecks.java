package dev.paymentagent.decision;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.rules.ApprovalRules;
import dev.paymentagent.rules.AuthorityRules;
import dev.paymentagent.rules.BankRules;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.CopyRules;
import dev.paymentagent.rules.LimitRules;
import java.math.BigDecimal;
import java.util.Optional;

/** Applies the rules to a run while it is decided. The commit applies them again, because their facts can change. */
final class RuleChecks {

    private RuleChecks() {}

    static Optional<Outcome> duplicateReference(RunContext run) {
        return Optional.ofNullable(run.request().reference())
                .map(reference -> run.ask(new Lookups.Reference(reference)))
                .filter(holder -> holder.runId() != null)
                .map(holder -> holder.equals(Lookups.ReferenceHolder.HIDDEN)
                        ? Outcome.referenceTaken()
                        : new Outcome.Refuse(
                                ErrorCode.DUPLICATE_REFERENCE,
                                CopyRules.referenceTaken(requireNonNull(holder.runId()), holder.paymentId()),
                                null,
                                holder.paymentId()));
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
        return toolRefusal(run, tool);
    }

    static Optional<Outcome> toolRefusal(RunContext run, Tool tool) {
        return AuthorityRules.tool(tool, !run.policy().withholds(tool), run::disabledTools)
                .map(trip -> deny(run, trip));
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
        Rail rail = run.request().railOf(intent);
        Optional<String> unreachable =
                Optional.ofNullable(intent.payee()).flatMap(payee -> BankRules.objection(payee, intent.money(), rail));
        if (unreachable.isPresent()) {
            return Outcome.refuse(ErrorCode.INVALID_REQUEST, unreachable.get());
        }
        if (intent.kind() == PaymentKind.CHARGE
                && rail == Rail.PROVIDER
                && run.request().payer() == null) {
            return Outcome.refuse(
                    ErrorCode.INVALID_REQUEST,
                    run.request().scope() == null ? AuthorityRules.NO_PAYER : AuthorityRules.NO_DEFAULT_METHOD);
        }
        Optional<String> openInvoice = AuthorityRules.objectionToInvoice(run.invoiceNumber());
        if (intent.kind() == PaymentKind.CHARGE && openInvoice.isPresent()) {
            return Outcome.refuse(ErrorCode.INVALID_REQUEST, openInvoice.get());
        }
        Money money = intent.money();
        Lookups.Standing standing = run.ask(new Lookups.Allowance(money));
        // A payment with a time counts on the day when it is sent, and is checked against that day's total then.
        BigDecimal spent = run.request().payAt() == null ? standing.spentToday() : BigDecimal.ZERO;
        boolean capped = intent.kind() == PaymentKind.CHARGE;
        Optional<Limits> limits = run.policy().limitsFor(money.currency());
        Optional<BrakeTrip> broken = LimitRules.forOnePayment(run.policy().limits(), capped, money)
                .or(() -> capped ? LimitRules.forOneDay(limits.orElseThrow(), money, spent) : Optional.empty());
        run.record("policy_check", new Check(intent, broken.isEmpty()));
        if (broken.isPresent()) {
            return deny(run, broken.get());
        }
        if (rail == Rail.PROVIDER && standing.providerObjection() != null) {
            return Outcome.refuse(ErrorCode.INVALID_REQUEST, standing.providerObjection());
        }
        Optional<BrakeTrip> hold = ApprovalRules.aboveThreshold(limits.orElseThrow(), money);
        hold.ifPresent(run::trip);
        return hold.isPresent() ? proposal.held(hold.get().reason()) : proposal;
    }

    static Outcome deny(RunContext run, BrakeTrip trip) {
        run.trip(trip);
        return Outcome.refuse(ErrorCode.POLICY_DENIED, trip.reason());
    }

    record Check(Intent intent, boolean withinLimits) {}
}
