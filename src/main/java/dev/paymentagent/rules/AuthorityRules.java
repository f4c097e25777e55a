package dev.paymentagent.rules;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.caller.Role;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentTerms;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules about what a caller may do, and with whose money. Each method returns the first that is broken. */
public final class AuthorityRules {
    public static final String NO_PAYER =
            "customer and payment_method are required: this caller has no configured payer, and needs the power name_payer to send them";

    private AuthorityRules() {}

    /** @param caller null if there is none with this name */
    public static Optional<BrakeTrip> caller(String name, @Nullable Caller caller, Instant now) {
        if (caller == null) {
            return Optional.of(
                    Rule.CALLER.refuses("removed", "configured", "The caller " + name + " has been removed."));
        }
        Caller.Status status = caller.statusAt(now);
        return Rule.CALLER
                .refusesUnless(
                        status == Caller.Status.ACTIVE,
                        EnumNames.of(status),
                        "active",
                        "The caller " + name + " is " + EnumNames.of(status) + ".")
                .or(() -> Rule.CALLER.refusesUnless(
                        caller.roles().contains(Role.CLIENT),
                        "no client role",
                        "client role",
                        "The caller " + name + " may no longer pay."));
    }

    public static Optional<BrakeTrip> payer(Caller caller, Payer payer, Optional<Payer> providersDefault) {
        boolean allowed = caller.payer() != null
                ? caller.payer().sameMethodAs(payer)
                : caller.mayNamePayer()
                        || providersDefault.filter(payer::sameMethodAs).isPresent();
        return Rule.PAYER.refusesUnless(
                allowed, "changed", "unchanged", "The caller " + caller.name() + " may no longer charge this payer.");
    }

    /** @param listed the charge's payee as the directory has it now */
    public static Optional<BrakeTrip> payee(Caller caller, PaymentTerms charge, @Nullable Payee listed) {
        String id = charge.payee();
        if (id == null) {
            return Rule.REQUIRE_PAYEE.refusesUnless(
                    !caller.powers().requirePayee(), "no payee", "a payee", "This caller must name a payee.");
        }
        if (!caller.powers().payees().includes(id)) {
            return Optional.of(Rule.PAYEES.refuses(
                    id, "one of the caller's payees", "This caller may not pay the payee " + id + "."));
        }
        if (listed == null) {
            return Optional.of(Rule.PAYEE.refuses(
                    "removed", "in the directory", "The payee " + id + " has been removed from the directory."));
        }
        Money fee = charge.recipient().applicationFee();
        return Rule.PAYEE
                .refusesUnless(
                        listed.account().equals(charge.recipient().destination()),
                        "changed",
                        "unchanged",
                        "The account of " + listed.describe() + " has changed since this payment was ordered.")
                .or(() -> Rule.APPLICATION_FEE.refusesUnless(
                        fee == null || charge.money().exceeds(fee.amount()),
                        String.valueOf(fee),
                        "less than " + charge.money(),
                        "The application fee of " + fee + " would leave the payee nothing."));
    }

    /** @param owner the caller that made the charge */
    public static Optional<BrakeTrip> refund(Caller caller, String owner) {
        return Rule.REFUNDS_FOR.refusesUnless(
                caller.paymentOwners().contains(owner),
                owner,
                "a caller that it refunds for",
                "This caller may no longer refund the payments of " + owner + ".");
    }

    /** @param given whether the caller has been given the tool */
    public static Optional<BrakeTrip> tool(Tool tool, boolean given, Supplier<List<Tool>> switchedOff) {
        return Rule.TOOLS
                .refusesUnless(
                        given,
                        tool.toolName(),
                        "one of the caller's tools",
                        "This caller may not use " + tool.toolName() + ".")
                .or(() -> Rule.TOOL_DISABLED.refusesUnless(
                        !switchedOff.get().contains(tool),
                        tool.toolName(),
                        "enabled",
                        "An operator has switched " + tool.toolName() + " off."));
    }

    public static Optional<BrakeTrip> words(Caller caller, boolean inWords) {
        return Rule.INSTRUCTIONS.refusesUnless(
                !inWords || caller.powers().instructions(), "words", "exact fields", Powers.ONLY_FIELDS);
    }
}
