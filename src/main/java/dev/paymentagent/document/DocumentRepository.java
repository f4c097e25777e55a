package dev.paymentagent.document;

import dev.paymentagent.database.Columns;
import java.sql.Types;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The documents that are kept as evidence of payments, by their hashes. Call the writes in a transaction. */
@Repository
public class DocumentRepository {

    private final JdbcClient jdbc;

    DocumentRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void put(KeptDocument summary, byte[] content, String caller, Instant now, Instant expiresAt) {
        new Columns()
                .with("sha256", summary.sha256())
                .with("caller", caller)
                .with("created_at", now)
                .with("expires_at", expiresAt)
                .with("media_type", summary.mediaType())
                .with("bytes", summary.bytes())
                .with("words", summary.text())
                .with("content", new SqlParameterValue(Types.BINARY, content))
                .insertInto(
                        jdbc,
                        "documents",
                        "on conflict (sha256) do update set expires_at = excluded.expires_at where documents.expires_at is not null")
                .update();
    }

    boolean isKeptUntil(String sha256, Instant until) {
        return jdbc.sql(
                        "select exists (select 1 from documents where sha256 = ? and (expires_at is null or expires_at >= ?))")
                .params(sha256, until.toEpochMilli())
                .query(Boolean.class)
                .single();
    }

    long bytesSentSince(String caller, Instant since) {
        return jdbc.sql("select coalesce(sum(bytes), 0) from documents where caller = ? and created_at >= ?")
                .params(caller, since.toEpochMilli())
                .query(Long.class)
                .single();
    }

    /** A payment has it now, so it stays for as long as that payment's run keeps its text. */
    public void attach(String sha256) {
        jdbc.sql("update documents set expires_at = null where sha256 = ? and expires_at is not null")
                .param(sha256)
                .update();
    }

    /** Call it once the run has lost its text. The document stays if a later payment has it too. */
    public void expireOfRun(String runId, Instant now) {
        jdbc.sql("""
                update documents set expires_at = ?
                where sha256 = (select document_hash from payments where run_id = ?) and not exists (
                    select 1 from payments join runs on runs.id = payments.run_id
                    where document_hash = documents.sha256 and runs.goal is not null)""").params(now.toEpochMilli(), runId).update();
    }

    public List<String> expired(Instant now, int limit) {
        return jdbc.sql("select sha256 from documents where expires_at <= ? limit ?")
                .params(now.toEpochMilli(), limit)
                .query((row, n) -> row.getString(1))
                .list();
    }

    public void deleteIfExpired(String sha256, Instant now) {
        jdbc.sql("delete from documents where sha256 = ? and expires_at <= ?")
                .params(sha256, now.toEpochMilli())
                .update();
    }

    public Optional<KeptDocument> find(String sha256) {
        return jdbc.sql("select media_type, bytes, words from documents where sha256 = ?")
                .param(sha256)
                .query((row, n) -> new KeptDocument(sha256, row.getString(1), row.getInt(2), row.getString(3)))
                .optional();
    }

    public Optional<byte[]> content(String sha256) {
        return jdbc.sql("select content from documents where sha256 = ?")
                .param(sha256)
                .query((row, n) -> row.getBytes(1))
                .optional();
    }
}
