package dev.paymentagent.ledger;

import dev.paymentagent.payment.Payer;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.Sha256;
import dev.paymentagent.support.database.Locks;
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
    record Similar(String paymentId, boolean waitingAsCopy) {}

    static final String MAY_PAY =
            "status in ('succeeded', 'pending', 'awaiting_approval', 'scheduled') and dispute_lost = 0";

    /**
     * The search must step backwards through one index, and stop at the first match. Given an equality, PostgreSQL may read
     * every recent payment by its id instead. Given a filter that it can see into, it may expect few matches and sort them all.
     */
    private static final String RECENT = """
            select * from (select id, 0 as waiting from payments
              where %1$s is not null and (%1$s, id) >= (%2$s, :firstId) and (%1$s, id) <= (%2$s, 'pb')
                and case when %4$s and %3$s then 1 end is not null
              order by %1$s desc, id desc limit 1) recent""";

    private static final String HELD = """
            select id, case when status = 'awaiting_approval' and similar_to is not null then 1 else 0 end from payments
            where %s and hold_reason is not null and coalesce(reviewed_at, expires_at) >= :since and %s""";

    private static final String SCHEDULED = """
            select id, 0 from payments
            where %s and send_by is not null and coalesce(released_at, send_by) >= :since and %s""";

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
     * The latest payment with the same payer, payee, kind and amount. Two payments are not similar if both have a
     * reference and those differ, or if both have an invoice number. {@link InvoiceCopies} compares those.
     *
     * @param withHeld whether to include older payments that still wait, or were approved or released since then. A
     *     copy that awaits approval is returned in preference
     */
    Optional<Similar> similarSince(PaymentTerms terms, Instant since, boolean withHeld) {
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
                String key = ":hash || '" + theirs + "'";
                String sameKey = "similarity_key || '' = " + key;
                searches.add(
                        shared == 0
                                ? RECENT.formatted("similarity_key", key, sameKey, MAY_PAY)
                                : RECENT.formatted("reference_hash", ":reference", sameKey, MAY_PAY));
                if (withHeld) {
                    searches.add(HELD.formatted(alike, MAY_PAY));
                    searches.add(SCHEDULED.formatted(alike, MAY_PAY));
                }
            }
        }
        return jdbc.sql(String.join(" union all ", searches) + " order by waiting desc, id desc limit 1")
                .param("hash", hash)
                .param("reference", terms.referenceHash())
                .param("firstId", Ids.firstAt("pay", since))
                .param("since", since.toEpochMilli())
                .query((row, n) -> new Similar(row.getString("id"), row.getInt("waiting") == 1))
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
