package dev.paymentagent.run;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.database.Rows;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Lookups;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The last risk score for each caller and payee. Approvers see it, but it never lets a payment through. */
@Repository
public class RiskScoreRepository {

    private final JdbcClient jdbc;
    private final Clock clock;

    RiskScoreRepository(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    void put(String caller, Decision.RiskScore score) {
        jdbc.sql("""
                        insert into risk_scores (caller, payee, score, scored_at) values (?, ?, ?, ?)
                        on conflict (caller, payee) do update set score = excluded.score, scored_at = excluded.scored_at""")
                .params(
                        caller,
                        requireNonNullElse(score.payee(), ""),
                        score.score().toString(),
                        clock.millis())
                .update();
    }

    public Lookups.LastScore last(String caller, @Nullable String payee) {
        return jdbc.sql("select score, scored_at from risk_scores where caller = ? and payee = ?")
                .params(caller, requireNonNullElse(payee, ""))
                .query((row, n) -> new Lookups.LastScore(
                        new BigDecimal(row.getString("score")),
                        Duration.between(Rows.instant(row, "scored_at"), clock.instant())))
                .optional()
                .orElse(new Lookups.LastScore(null, Duration.ZERO));
    }
}
