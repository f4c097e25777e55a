package dev.paymentagent.ledger;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The references that are in use. One run holds each of a caller's references, for as long as it has paid or might pay. */
@Repository
public class ReferenceRepository {

    /** @param paymentId null if the run is paused */
    public record Holder(String runId, @Nullable String paymentId) {}

    private final JdbcClient jdbc;

    public ReferenceRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<Holder> holder(String caller, String hash, String otherThanRun) {
        return jdbc.sql("select run_id, payment_id from held_references"
                        + " where caller = ? and reference_hash = ? and run_id <> ?")
                .params(caller, hash, otherThanRun)
                .query((row, n) -> new Holder(row.getString("run_id"), row.getString("payment_id")))
                .optional();
    }

    public boolean hold(String caller, String hash, String runId, @Nullable String paymentId) {
        return jdbc.sql("""
                                insert into held_references (caller, reference_hash, run_id, payment_id) values (?, ?, ?, ?)
                                on conflict (caller, reference_hash) do update set payment_id = excluded.payment_id
                                where held_references.run_id = excluded.run_id""").params(caller, hash, runId).param(paymentId).update() == 1;
    }

    /** After an import, two payments may have one reference. When one of them gives it up, the other holds it. */
    void passOn(String caller, @Nullable String hash, String fromPaymentId) {
        if (hash != null) {
            jdbc.sql("""
        insert into held_references (caller, reference_hash, run_id, payment_id)
        select caller, reference_hash, run_id, id from payments
        where caller = ? and reference_hash = ? and id <> ? and status in ('pending', 'succeeded') and dispute_lost = 0
        on conflict (caller, reference_hash) do nothing""").params(caller, hash, fromPaymentId).update();
        }
    }

    public void release(String caller, @Nullable String hash, String runId) {
        if (hash != null) {
            jdbc.sql("delete from held_references where caller = ? and reference_hash = ? and run_id = ?")
                    .params(caller, hash, runId)
                    .update();
        }
    }
}
