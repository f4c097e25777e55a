package dev.paymentagent.ledger;

import dev.paymentagent.payment.Payer;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.Sha256;
import dev.paymentagent.support.database.Locks;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
     * The search must step backwards through one index, and stop at the first match. Given a filter that it can see into,
     * PostgreSQL may expect few matches and sort them all.
     */
    private static final String NEAR = """
            select * from (select id, caller, counted_at, 0 as waiting from payments
                where %s and case when %s and counted_at <= :to then 1 end is not null and counted_at >= :from
                order by counted_at desc, id desc limit 1) near""";

    private static final String WAITING = """
            select id, caller, counted_at, case when status = 'awaiting_approval' and similar_to is not null then 1 else 0 end
            from payments where %s and status in ('awaiting_approval', 'scheduled')
                and counted_at >= :waitingFrom and counted_at <= :to""";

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
        List<String> searches = new ArrayList<>();
        // Each set of labels is one step in an index, however many payments have this amount.
        for (int theirs = 0; theirs <= REFERENCE + INVOICE; theirs++) {
            int shared = theirs & labelsOf(terms);
            if (shared == 0 || shared == REFERENCE) {
                String alike = (shared == 0 ? "similarity_key" : "reference_hash = :reference and similarity_key || ''")
                        + " = :hash || '" + theirs + "'";
                searches.add(NEAR.formatted(alike, MAY_PAY));
                if (withHeld) {
                    searches.add(WAITING.formatted(alike));
                }
            }
        }
        Instant from = due.minus(window).plusMillis(1);
        return jdbc.sql(String.join(" union all ", searches)
                        + " order by waiting desc, counted_at desc, id desc limit 1")
                .param("hash", hash)
                .param("reference", terms.referenceHash())
                .param("from", from.toEpochMilli())
                .param("waitingFrom", from.isAfter(now) ? from.toEpochMilli() : 0)
                .param("to", due.plus(window).toEpochMilli() - 1)
                .query((row, n) -> new Match(
                        new Payment.Similar(row.getString("id"), row.getString("caller")), row.getInt("waiting") == 1))
                .optional();
    }

    private static String similarityHash(PaymentTerms terms) {
        Payer payer = terms.payer();
        return Sha256.of(Json.write(Arrays.asList(
                        payer.customer(),
                        payer.paymentMethod(),
                        terms.payee(),
                        terms.kind(),
                        terms.money().toString())))
                .substring(0, 24);
    }

    private static int labelsOf(PaymentTerms terms) {
        return (terms.referenceHash() == null ? 0 : REFERENCE) + (terms.invoiceHash() == null ? 0 : INVOICE);
    }
}
