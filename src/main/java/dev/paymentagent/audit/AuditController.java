package dev.paymentagent.audit;

import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "audit")
class AuditController {

    record AuditPage(
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = "aud" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    private final AuditLog audit;

    AuditController(AuditLog audit) {
        this.audit = audit;
    }

    @GetMapping("/audit")
    @Operation(summary = "List who changed or decided what, newest first (admin, operator, viewer)")
    Page<AuditEntry> listAuditEntries(@ParameterObject AuditQuery query, @ParameterObject AuditPage page) {
        return audit.page(query, page.limit(), page.cursor());
    }
}
