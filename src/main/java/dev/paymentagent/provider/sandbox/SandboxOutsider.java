package dev.paymentagent.provider.sandbox;

import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.RefusedException;
import java.math.BigDecimal;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Acts out what happens at a provider without this service: an older charge, a refund in its dashboard, and a dispute. */
public final class SandboxOutsider {

    private final SandboxBooks books;
    private final Clock clock;

    SandboxOutsider(SandboxBooks books, Clock clock) {
        this.books = books;
        this.clock = clock;
    }

    /** Returns the sandbox's id for the new charge. An address that none of the shop's customers has is a guest's. */
    public String charge(Money money, CustomerScope customer, @Nullable String order, @Nullable String description) {
        String id = (customer.needsLookUp()
                        ? customer.resolvedTo(SandboxShop.customersWith(customer.name()))
                        : customer)
                .ids()
                .get(0);
        Map<String, String> tags = new TreeMap<>();
        Optional.ofNullable(order).ifPresent(number -> tags.put(SandboxShop.ORDER, number));
        Optional.ofNullable(description).ifPresent(text -> tags.put(SandboxShop.DESCRIPTION, text));
        return books.exclusively("", 0, mode -> add(PaymentKind.CHARGE, money, SandboxShop.payerOf(id), null, tags));
    }

    /** With no amount, it refunds all that is left. Returns the sandbox's id for the refund. */
    public String refund(String chargeId, @Nullable BigDecimal amount) {
        return books.exclusively(chargeId, 0, mode -> {
            SandboxEntry charge = paidCharge(chargeId);
            Money left = books.leftOf(charge);
            Money money = amount == null ? left : new Money(amount, left.currency());
            if (left.minorUnits() == 0 || money.exceeds(left.amount())) {
                throw new RefusedException(
                        ErrorCode.WRONG_STATE, "The sandbox has " + left + " left to refund of that charge.");
            }
            return add(PaymentKind.REFUND, money, charge.movement().payer(), chargeId, Map.of());
        });
    }

    /** Opens the charge's one dispute, or changes its status. The amount and the reason count only when it opens. */
    public String dispute(String chargeId, DisputeStatus status, @Nullable BigDecimal amount, String reason) {
        return books.exclusively(chargeId, 0, mode -> {
            Money charged = paidCharge(chargeId).movement().money();
            ProviderDispute opened = books.disputeOf(chargeId)
                    .orElseGet(() -> new ProviderDispute(
                            newId(),
                            chargeId,
                            status,
                            amount == null ? charged : new Money(amount, charged.currency()),
                            reason,
                            clock.instant()));
            books.save(new ProviderDispute(
                    opened.providerId(), chargeId, status, opened.money(), opened.reason(), opened.createdAt()));
            return opened.providerId();
        });
    }

    private SandboxEntry paidCharge(String id) {
        return books.find(id, clock.instant())
                .filter(entry -> entry.isPaid(PaymentKind.CHARGE))
                .orElseThrow(() -> RefusedException.notFound("paid charge in the sandbox"));
    }

    private String add(
            PaymentKind kind, Money money, Payer payer, @Nullable String chargeId, Map<String, String> tags) {
        String id = newId();
        books.save(new SandboxEntry(
                new Movement(SandboxEntry.OUTSIDE, kind, money, payer, null, id, chargeId, tags),
                ProviderAnswer.Kind.PAID,
                null,
                clock.instant()));
        return id;
    }

    private static String newId() {
        return "sbx_" + UUID.randomUUID().toString().replace("-", "");
    }
}
