package dev.paymentagent.audit;

import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.validation.constraints.Pattern;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The filters of the audit trail. A null field does not filter. */
public record AuditQuery(
        @Nullable String actor,
        AuditEntry.@Nullable SubjectType subjectType,
        @Nullable String subjectId,
        AuditEntry.@Nullable Action action,

        @Parameter(description = "A UTC time or date, inclusive.") @Nullable
        Instant from,

        @Parameter(description = "A UTC time or date, exclusive.") @Nullable
        Instant to,

        @PageLimit @Nullable Integer limit,

        @Pattern(regexp = "aud" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
        String cursor) {

    public static AuditQuery about(
            AuditEntry.SubjectType type, String id, @Nullable Integer limit, @Nullable String cursor) {
        return new AuditQuery(null, type, id, null, null, null, limit, cursor);
    }
}
