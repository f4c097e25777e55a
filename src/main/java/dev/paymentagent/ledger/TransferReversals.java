package dev.paymentagent.ledger;

import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.rules.RefusalException;
import dev.paymentagent.rules.Rule;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * A refund takes its money back from the charge's payee. If the refund then fails, a provider may leave that money with the
 * merchant. The next refund of the charge must use it, and not take it from the payee a second time.
 */
@Repository
public class TransferReversals {

    private final JdbcClient jdbc;
    private final PaymentProvider provider;

    TransferReversals(JdbcClient jdbc, PaymentProvider provider) {
        this.jdbc = jdbc;
        this.provider = provider;
    }

    /** Whether this is a refund that failed at the provider after its money had been taken from the payee. */
    public boolean leftPayeeOwed(Payment payment) {
        PaymentTerms terms = payment.terms();
        return provider.failedRefundStaysReversed()
                && terms.kind() == PaymentKind.REFUND
                && terms.source().origin() == Origin.SERVICE
                && terms.recipient().destination() != null
                && payment.status() == PaymentStatus.DECLINED
                && payment.providerId() != null;
    }

    /** What failed refunds have taken from the charge's payee, and no refund but this run's is using. */
    public long unusedMinorUnits(Payment charge, String runId) {
        if (charge.terms().recipient().destination() == null || !provider.failedRefundStaysReversed()) {
            return 0;
        }
        return Math.max(
                0, jdbc.sql("""
                        select coalesce(sum(case
                            when destination is not null and status = 'declined' and provider_id is not null then amount_minor
                            when destination is null and keeps_transfer = 0 and status in ('pending', 'succeeded') then -amount_minor end), 0)
                        from payments where refund_of = ? and origin is null and run_id <> ?""").params(charge.id(), runId).query(Long.class).single());
    }

    /** A provider reverses a transfer for all of a refund or for none of it, so a refund cannot be a mix of both. */
    void requireOneSource(PaymentTerms refund, Payment charge) {
        if (charge.terms().recipient().destination() == null || refund.options().keepsTransfer()) {
            return;
        }
        Money unused = Money.ofMinor(
                unusedMinorUnits(charge, refund.runId()), refund.money().currency());
        if (refund.recipient().destination() == null
                ? refund.money().exceeds(unused.amount())
                : unused.minorUnits() > 0) {
            throw new RefusalException(
                    Rule.TRANSFER_REVERSED.refuses(
                            refund.money().amount(),
                            unused.amount(),
                            unused.minorUnits() == 0
                                    ? "Another refund has used the money that this one was to return. Order this refund again."
                                    : "A refund that failed has already taken " + unused
                                            + " back from the payee. Order a refund of that amount first, and then one of the rest."));
        }
    }
}
