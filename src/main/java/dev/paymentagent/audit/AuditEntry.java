package dev.paymentagent.audit;

import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One change. {@code before} is null for a creation, and {@code after} for a deletion. */
public record AuditEntry(
        String id,
        Instant at,
        String actor,
        SubjectType subjectType,
        String subjectId,
        Action action,
        @Nullable String reason,
        @Nullable JsonNode before,
        @Nullable JsonNode after) {

    /** A change to a key is filed under the name of its caller. */
    public enum SubjectType {
        CALLER,
        KEY,
        BUDGET,
        PAYEE,
        TOOL,
        SANDBOX,
        CIRCUIT,
        PAYMENT,
        RUN,
        OUTBOX,
        RESTORE,
        BANK_FILE,
        BANK_REPORT,
        ERASURE
    }

    public enum Action {
        CREATED,
        UPDATED,
        DELETED,
        SUSPENDED,
        REINSTATED,
        APPROVED,
        REJECTED,
        WITHDRAWN,
        RESOLVED,
        RESUMED,
        ADOPTED,
        RESENT,
        RELEASED
    }
}
