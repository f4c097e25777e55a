package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSnapshot;
import dev.paymentagent.caller.CustomerToken;
import dev.paymentagent.caller.Limits;
import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.caller.TokenRepository;
import dev.paymentagent.caller.Tool;
import dev.paymentagent.database.Locks;
import dev.paymentagent.payee.PayeeEntry;
import dev.paymentagent.payee.PayeeRepository;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.rules.AuthorityRules;
import dev.paymentagent.rules.BrakeTrip;
import dev.paymentagent.rules.LimitRules;
import dev.paymentagent.rules.RefusalException;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Reads what {@link AuthorityRules} needs from the database. A held payment, a paused run and a workflow can all outlive the caller,
 * the powers, the payer or the payee that they were accepted with.
 */
@Component
public class AuthorityCheck {

    /**
     * What a payment's caller may do, as it was read for one commit.
     *
     * @param capped whether the limits for one payment and for one day apply. They always do to a charge
     * @param payee null for a refund, and for a payment to the merchant
     */
    record Authority(
            CallerSnapshot controls,
            Caller caller,
            Limits limits,
            boolean capped,
            @Nullable PayeeEntry payee,
            Rail rail) {}

    private final CallerRegistry callers;
    private final MoneySettings limits;
    private final PayeeRepository payees;
    private final PaymentRepository payments;
    private final PaymentProvider provider;
    private final Clock clock;
    private final TokenRepository tokens;
    private final Locks locks;

    AuthorityCheck(
            CallerRegistry callers,
            MoneySettings limits,
            PayeeRepository payees,
            PaymentRepository payments,
            PaymentProvider provider,
            Clock clock,
            TokenRepository tokens,
            Locks locks) {
        this.callers = callers;
        this.limits = limits;
        this.payees = payees;
        this.payments = payments;
        this.provider = provider;
        this.clock = clock;
        this.tokens = tokens;
        this.locks = locks;
    }

    /** Whether the payment could be committed now, leaving budgets and daily totals aside. */
    public boolean allows(PaymentTerms terms) {
        return find(terms).isPresent();
    }

    /** @param payer null if nobody is to be charged */
    public Optional<BrakeTrip> objectionTo(String name, @Nullable Payer payer) {
        return objectionTo(callers.current(), name, payer);
    }

    public boolean isSuspended(String name) {
        return callers.current().named(name).map(Caller::suspension).isPresent();
    }

    /** Empty if a rule forbids the payment. */
    Optional<Authority> find(PaymentTerms terms) {
        try {
            return Optional.of(require(callers.current(), terms));
        } catch (RefusalException forbidden) {
            return Optional.empty();
        }
    }

    /** A refund reverses its charge, so changes to the payer or the payee do not stop it. */
    Authority require(CallerSnapshot controls, PaymentTerms terms) {
        boolean charge = terms.kind() == PaymentKind.CHARGE;
        RefusalException.throwIf(
                objectionTo(controls, terms.caller(), charge && !terms.byBank() ? terms.payer() : null));
        Caller caller = controls.named(terms.caller()).orElseThrow();
        PayeeEntry payee =
                charge && terms.payee() != null ? payees.entry(terms.payee()).orElse(null) : null;
        Tool tool = Tool.moving(terms.kind());
        Map<String, Limits> own = limits.of(caller.name(), caller.powers());
        boolean capped = charge || caller.powers().limitRefunds();
        Optional<BrakeTrip> wrongParty = charge
                ? AuthorityRules.payee(caller, terms, payee == null ? null : payee.payee())
                : payments.find(requireNonNull(terms.refundOf()))
                        // Only a preview can be of a charge that has not been adopted.
                        .flatMap(paid -> AuthorityRules.refund(
                                caller, paid.terms(), paid.createdAt(), Ids.timeOf(terms.runId())));
        RefusalException.throwIf(wrongParty
                .or(() -> AuthorityRules.tool(
                        tool,
                        caller.powers().mayUse(tool),
                        () -> controls.switches().disabledFor(caller.name())))
                .or(() -> LimitRules.forOnePayment(own, capped, terms.money())));
        return new Authority(
                controls,
                caller,
                requireNonNull(own.get(terms.money().currency().getCurrencyCode())),
                capped,
                payee,
                terms.rail());
    }

    /** For a new order. A token's total includes its payments that wait, so they need no second check when they are sent. */
    void requireWithin(CustomerScope scope, CallerSnapshot controls, PaymentTerms terms) {
        RefusalException.throwIf(AuthorityRules.customer(scope, terms.payer()));
        String tokenId = scope.tokenId();
        if (tokenId != null) {
            locks.exclusive("token " + tokenId);
            CustomerToken live = tokens.find(tokenId)
                    .filter(token -> token.isLive(controls, clock.instant()))
                    .orElse(null);
            RefusalException.throwIf(AuthorityRules.token(live, terms.money(), payments.minorUnitsOf(tokenId)));
        }
    }

    private Optional<BrakeTrip> objectionTo(CallerSnapshot controls, String name, @Nullable Payer payer) {
        Optional<Caller> caller = controls.named(name);
        return AuthorityRules.caller(name, caller.orElse(null), clock.instant())
                .or(() -> payer == null
                        ? Optional.empty()
                        : AuthorityRules.payer(caller.orElseThrow(), payer, provider.defaultPayer()));
    }
}
