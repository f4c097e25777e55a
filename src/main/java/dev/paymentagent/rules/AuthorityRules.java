package dev.paymentagent.rules;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CustomerToken;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.caller.Role;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.IsoDurations;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentTerms;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The rules about what a caller may do, and with whose money. Each method returns the first that is broken. */
public final class AuthorityRules {
    public static final String NO_PAYER =
            "customer is required: this caller has no configured payer, and needs the power name_payer to name one";

    public static final String NO_DEFAULT_METHOD =
            "This customer cannot be charged. That needs a default payment method at the provider, and a caller with the power name_payer.";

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
                        Objects.equals(
                                listed.accountOn(charge.rail()),
                                charge.recipient().destination()),
                        "changed",
                        "unchanged",
                        "The account of " + listed.describe() + " has changed since this payment was ordered.")
                .or(() -> Rule.APPLICATION_FEE.refusesUnless(
                        fee == null || charge.money().exceeds(fee.amount()),
                        String.valueOf(fee),
                        "less than " + charge.money(),
                        "The application fee of " + fee + " would leave the payee nothing."));
    }

    /** A charge's age counts on the day when its refund was ordered, so that waiting for approval does not make it too old. */
    public static Optional<BrakeTrip> refund(Caller caller, PaymentTerms charge, Instant chargedAt, Instant orderedAt) {
        if (charge.byBank()) {
            return Optional.of(
                    Rule.REFUNDABLE.refuses(
                            "bank",
                            "provider",
                            "A bank payment cannot be refunded. Ask the payee to send the money back, or ask your bank for a recall."));
        }
        boolean allowed = caller.mayRefund(charge, chargedAt, orderedAt);
        return charge.source().selfAdopted()
                ? Rule.CHECKOUT_REFUNDS.refusesUnless(
                        allowed,
                        chargedAt,
                        IsoDurations.format(caller.powers().checkoutRefunds()),
                        "That charge was made elsewhere, and is older than this caller's checkout_refunds allows.")
                : Rule.REFUNDS_FOR.refusesUnless(
                        allowed,
                        charge.caller(),
                        "a caller that it refunds for",
                        "This caller may no longer refund the payments of " + charge.caller() + ".");
    }

    public static Optional<BrakeTrip> customer(CustomerScope scope, Payer payer) {
        return Rule.CUSTOMER.refusesUnless(
                scope.includes(payer),
                "another payer",
                "the request's customer",
                "This request is confined to one customer, so it can move nobody else's money. To charge that customer, the caller needs the power name_payer.");
    }

    /**
     * @param token null if it has expired or been revoked
     * @param usedMinorUnits the total of its payments that are paid or may still be
     */
    public static Optional<BrakeTrip> token(@Nullable CustomerToken token, Money money, long usedMinorUnits) {
        if (token == null) {
            return Optional.of(Rule.TOKEN.refuses("ended", "live", "This token has expired or been revoked."));
        }
        Money max = token.maxAmount();
        if (max == null) {
            return Optional.empty();
        }
        if (!money.currency().equals(max.currency())) {
            return Optional.of(Rule.TOKEN.refuses(
                    money.currency(), max.currency(), "This token may move only " + max.currency() + "."));
        }
        Money left = Money.ofMinor(Math.max(0, max.minorUnits() - usedMinorUnits), max.currency());
        return Rule.TOKEN.refusesUnless(
                !money.exceeds(left.amount()),
                money,
                max,
                "This token may move " + max + " in all, of which " + left
                        + " is left. Payments that wait count towards it.");
    }

    /** Paying an Invoice's amount with a charge of our own would not close that Invoice. */
    public static Optional<String> objectionToInvoice(@Nullable String number) {
        return Optional.ofNullable(number)
                .filter(given -> given.matches("in_\\w+"))
                .map(
                        id ->
                                "invoice_number is the id of a Stripe Invoice. A charge from this service would not pay it, so the invoice would stay open and be collected again. Collect it at Stripe.");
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
