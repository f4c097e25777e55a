package dev.paymentagent.audit;

import io.swagger.v3.oas.annotations.Parameter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The filters of the audit trail. A null field does not filter. */
public record AuditQuery(
        @Nullable String actor,
        AuditEntry.@Nullable SubjectType subjectType,
        @Nullable String subjectId,
        AuditEntry.@Nullable Action action,

        @Parameter(description = "A time, or a date in payments.time-zone, inclusive.") @Nullable
        Instant from,

        @Parameter(description = "A time, or a date in payments.time-zone, exclusive.") @Nullable
        Instant to) {
    public static AuditQuery about(AuditEntry.SubjectType type, String id) {
        return new AuditQuery(null, type, id, null, null, null);
    }
}
