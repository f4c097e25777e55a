package dev.paymentagent.ledger;

import dev.paymentagent.payment.Ids;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The charges whose refunds and disputes are to be read from the provider. Call the writes in a transaction. */
@Repository
public class FollowUpRepository {

    public record Claim(String paymentId, String token) {}

    private final JdbcClient jdbc;
    private final Ids ids;

    FollowUpRepository(JdbcClient jdbc, Ids ids) {
        this.jdbc = jdbc;
        this.ids = ids;
    }

    /** Ends any claim, because a reading that is under way may be older than the news. */
    public void request(String paymentId, Instant at) {
        jdbc.sql(
                        "insert into follow_ups (payment_id, due_at) values (?, ?) on conflict (payment_id) do update set due_at = excluded.due_at, claim = null")
                .params(paymentId, at.toEpochMilli())
                .update();
    }

    public List<String> due(Instant now, int limit) {
        return jdbc.sql("select payment_id from follow_ups where due_at <= ? order by due_at limit ?")
                .params(now.toEpochMilli(), limit)
                .query((row, n) -> row.getString(1))
                .list();
    }

    /** If the reading is not finished, the charge falls due again at {@code retryAt}. */
    public Optional<Claim> claim(String paymentId, Instant now, Instant retryAt) {
        Claim claim = new Claim(paymentId, ids.next("claim"));
        int claimed = jdbc.sql("update follow_ups set claim = ?, due_at = ? where payment_id = ? and due_at <= ?")
                .params(claim.token(), retryAt.toEpochMilli(), paymentId, now.toEpochMilli())
                .update();
        return claimed == 1 ? Optional.of(claim) : Optional.empty();
    }

    /** Returns false if the claim has ended. With no {@code next}, the charge is not read again until it is asked for. */
    public boolean finish(Claim claim, @Nullable Instant next) {
        JdbcClient.StatementSpec change = next == null
                ? jdbc.sql("delete from follow_ups where payment_id = ? and claim = ?")
                : jdbc.sql("update follow_ups set claim = null, due_at = ? where payment_id = ? and claim = ?")
                        .param(next.toEpochMilli());
        return change.param(claim.paymentId()).param(claim.token()).update() == 1;
    }
}
