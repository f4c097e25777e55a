package dev.paymentagent.audit;

import dev.paymentagent.web.Page;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "audit")
class AuditController {

    private final AuditLog audit;

    AuditController(AuditLog audit) {
        this.audit = audit;
    }

    @GetMapping("/audit")
    @Operation(summary = "List who changed or decided what, newest first (admin, operator)")
    Page<AuditEntry> listAuditEntries(@ParameterObject AuditQuery query) {
        return audit.page(query);
    }
}
