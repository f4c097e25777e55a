package dev.paymentagent.run;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.support.database.Rows;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The last score for each caller and payee. It is shown to reviewers, and never paid on. */
@Repository
public class RiskScoreRepository {

    private final JdbcClient jdbc;

    public RiskScoreRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public void put(String caller, Decision.RiskScore score, Instant now) {
        jdbc.sql("""
                        insert into risk_scores (caller, payee, score, scored_at) values (?, ?, ?, ?)
                        on conflict (caller, payee) do update set score = excluded.score, scored_at = excluded.scored_at""")
                .params(
                        caller,
                        requireNonNullElse(score.payee(), ""),
                        score.score().toString(),
                        now.toEpochMilli())
                .update();
    }

    public Lookups.LastScore last(String caller, @Nullable String payee, Instant now) {
        return jdbc.sql("select score, scored_at from risk_scores where caller = ? and payee = ?")
                .params(caller, requireNonNullElse(payee, ""))
                .query((row, n) -> new Lookups.LastScore(
                        new BigDecimal(row.getString("score")), Duration.between(Rows.instant(row, "scored_at"), now)))
                .optional()
                .orElse(new Lookups.LastScore(null, Duration.ZERO));
    }
}
