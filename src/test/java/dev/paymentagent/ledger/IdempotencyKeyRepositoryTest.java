package dev.paymentagent.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.database.DatabaseConfiguration;
import dev.paymentagent.payment.IdempotencyKey;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.jdbc.test.autoconfigure.AutoConfigureTestDatabase;
import org.springframework.boot.jdbc.test.autoconfigure.JdbcTest;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The JDBC layer alone, on SQLite with the real migrations. */
@JdbcTest(properties = "payments.data-dir=target/keys-test-${random.uuid}")
@AutoConfigureTestDatabase(replace = AutoConfigureTestDatabase.Replace.NONE)
@Import({DatabaseConfiguration.class, IdempotencyKeyRepository.class})
class IdempotencyKeyRepositoryTest {

    private static final IdempotencyKey KEY = new IdempotencyKey("hash", "fingerprint");
    private static final Instant NOW = Instant.parse("2026-03-02T09:00:00Z");
    private static final Instant LATER = NOW.plusSeconds(60);

    @Autowired
    IdempotencyKeyRepository keys;

    @Autowired
    JdbcClient jdbc;

    @Test
    void aClaimKeepsOthersOutUntilItRunsOutAndThenFencesItsOldOwner() {
        assertThat(keys.claim(KEY, "first", NOW, LATER)).isTrue();
        assertThat(keys.claim(KEY, "second", LATER.minusMillis(1), LATER.plusSeconds(60)))
                .isFalse();

        assertThat(keys.find("hash", LATER)).isEmpty();
        assertThat(keys.claim(KEY, "second", LATER, LATER.plusSeconds(60))).isTrue();
        assertThat(keys.bind(KEY, "first", LATER)).isFalse();
    }

    @Test
    void aBoundKeyNeverRunsOutAndOnlyItsRunFreesIt() {
        keys.bind(KEY, "first", NOW);
        keys.release(KEY, "second");
        keys.dropClaimsEndingBefore(Long.MAX_VALUE);

        assertThat(keys.find("hash", NOW.plus(Duration.ofDays(4000))))
                .contains(new IdempotencyKeyRepository.Use("fingerprint", "first", false));
    }

    @Test
    void sqliteSyncsEveryCommit() {
        assertThat(jdbc.sql("pragma journal_mode").query(String.class).single()).isEqualTo("wal");
        assertThat(jdbc.sql("pragma synchronous").query(Integer.class).single())
                .as("FULL")
                .isEqualTo(2);
    }
}
