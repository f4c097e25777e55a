package dev.paymentagent.caller;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Sha256;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Currency;
import java.util.Optional;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The tokens that callers have made. Only the hash of a token's key is stored. Call the writes in a transaction. */
@Repository
public class TokenRepository {

    private final JdbcClient jdbc;

    TokenRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public Optional<CustomerToken> withKey(String key) {
        return jdbc.sql("select * from tokens where key_hash = ?")
                .param(Sha256.of(key))
                .query(TokenRepository::map)
                .optional();
    }

    public Optional<CustomerToken> find(String id) {
        return jdbc.sql("select * from tokens where id = ?")
                .param(id)
                .query(TokenRepository::map)
                .optional();
    }

    void add(CustomerToken token, String key) {
        new Columns()
                .with("id", token.id())
                .with("key_hash", Sha256.of(key))
                .with("caller", token.caller())
                .with("parent_hash", token.parentHash())
                .with("scope", Json.write(token.scope()))
                .with("max_minor", token.maxAmount(), Money::minorUnits)
                .with("currency", token.maxAmount(), Money::currency)
                .with("expires_at", token.expiresAt())
                .insertInto(jdbc, "tokens", "")
                .update();
    }

    long count(String caller) {
        return jdbc.sql("select count(*) from tokens where caller = ?")
                .param(caller)
                .query(Long.class)
                .single();
    }

    boolean delete(String caller, String id) {
        return jdbc.sql("delete from tokens where caller = ? and id = ?")
                        .params(caller, id)
                        .update()
                == 1;
    }

    /** Deletes the caller's tokens that expire by this time. */
    void deleteUntil(String caller, Instant time) {
        jdbc.sql("delete from tokens where caller = ? and expires_at <= ?")
                .params(caller, time.toEpochMilli())
                .update();
    }

    void deleteAll(String caller) {
        jdbc.sql("delete from tokens where caller = ?").param(caller).update();
    }

    public void deleteAll() {
        jdbc.sql("delete from tokens").update();
    }

    private static CustomerToken map(ResultSet row, int number) throws SQLException {
        String currency = row.getString("currency");
        return new CustomerToken(
                row.getString("id"),
                row.getString("caller"),
                row.getString("parent_hash"),
                Json.MAPPER.readValue(row.getString("scope"), CustomerScope.class),
                currency == null ? null : Money.ofMinor(row.getLong("max_minor"), Currency.getInstance(currency)),
                Rows.instant(row, "expires_at"));
    }
}
