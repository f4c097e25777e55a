package dev.paymentagent.ledger;

import dev.paymentagent.database.Locks;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.Sha256;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Finds the earlier payment that a new one would repeat. Each search locks what it looks for until the transaction ends,
 * so the later of two racing copies finds the earlier.
 */
@Repository
class DuplicateFinder {

    /** @param waitingAsCopy whether it awaits approval and is itself similar to an earlier payment */
    record Match(Payment.Similar payment, boolean waitingAsCopy) {}

    static final String MAY_PAY =
            "status in ('succeeded', 'pending', 'awaiting_approval', 'scheduled') and dispute_lost = 0";

    /**
     * A key for each set of labels that shares none with the new payment's, so that the newest match is one step in an index however
     * many payments have this amount. A payment with the same reference, which another caller can have made, is found by that.
     */
    private static final String SIMILAR = """
            with keys (alike) as (select :hash || column1 from (values (0), (1), (2), (3)) labels where column1 & :labels = 0)
            select id, caller, case when status = 'awaiting_approval' and similar_to is not null then :withHeld else 0 end as waiting
            from payments where id in (
                select (select id from payments where similarity_key = alike and counted_at between :from and :to and %1$s
                        order by counted_at desc, id desc limit 1) from keys
                union all select id from payments where similarity_key in (select alike from keys)
                    and status in ('awaiting_approval', 'scheduled') and counted_at between :waitingFrom and :to
                union all select id from payments where reference_hash = :reference and similarity_key like :hash || '%%'

                    and (invoice_hash is null or :labels < 2) and counted_at <= :to and %1$s
                    and (counted_at >= :from or (status in ('awaiting_approval', 'scheduled') and counted_at >= :waitingFrom)))
            order by waiting desc, counted_at desc, id desc limit 1""".formatted(MAY_PAY);

    // The last digit of a similarity key is the sum of the labels that the payment carries.
    private static final int REFERENCE = 1;
    private static final int INVOICE = 2;

    private final JdbcClient jdbc;
    private final Locks locks;

    DuplicateFinder(JdbcClient jdbc, Locks locks) {
        this.jdbc = jdbc;
        this.locks = locks;
    }

    static String similarityKey(PaymentTerms terms) {
        return similarityHash(terms) + labelsOf(terms);
    }

    /**
     * The latest payment with the same payer, payee, kind and amount that is due within the window of this one. A payment that
     * still waits after its time is due now. Two payments are not similar if both have a
     * reference and those differ, or if both have an invoice number. {@link InvoiceCopies} compares those.
     *
     * @param withHeld whether to look for overdue payments, and to prefer a copy that awaits approval
     */
    Optional<Match> similarTo(PaymentTerms terms, Instant due, Duration window, Instant now, boolean withHeld) {
        String hash = similarityHash(terms);
        if (withHeld) {
            locks.exclusive("similar " + hash);
        } else {
            // The answer is only reported, so such payments need not wait for each other.
            locks.shared("similar " + hash);
        }
        Instant from = due.minus(window).plusMillis(1);
        return jdbc.sql(SIMILAR)
                .param("labels", labelsOf(terms))
                .param("withHeld", withHeld ? 1 : 0)
                .param("hash", hash)
                .param("reference", terms.labels().referenceHash())
                .param("from", from.toEpochMilli())
                .param("waitingFrom", !withHeld ? Long.MAX_VALUE : from.isAfter(now) ? from.toEpochMilli() : 0)
                .param("to", due.plus(window).toEpochMilli() - 1)
                .query((row, n) -> new Match(
                        new Payment.Similar(row.getString("id"), row.getString("caller")), row.getInt("waiting") == 1))
                .optional();
    }

    private static String similarityHash(PaymentTerms terms) {
        Payer payer = terms.payer();
        // A checkout saves a card anew each time that it is typed, so two charges of one order have different methods.
        boolean ofOrder = terms.kind() == PaymentKind.REFUND && terms.labels().order() != null;
        return Sha256.shortOf(Json.write(Arrays.asList(
                payer.customer(),
                ofOrder ? terms.labels().order() : payer.paymentMethod(),
                terms.payee(),
                terms.kind(),
                terms.money().toString())));
    }

    private static int labelsOf(PaymentTerms terms) {
        return (terms.labels().referenceHash() == null ? 0 : REFERENCE)
                + (terms.labels().invoiceHash() == null ? 0 : INVOICE);
    }
}
