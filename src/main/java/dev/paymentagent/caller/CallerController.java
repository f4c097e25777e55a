package dev.paymentagent.caller;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.NoFields;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "callers")
class CallerController {

    record CallerQuery(
            @Parameter(description = "1,000, if absent. A page may end early.") @PageLimit @Nullable
            Integer limit,

            @Nullable String cursor) {}

    private final CallerService service;
    private final UnknownNames unknown;

    CallerController(CallerService service, UnknownNames unknown) {
        this.service = service;
        this.unknown = unknown;
    }

    @PutMapping("/callers/{name}")
    @Operation(summary = "Add or replace a caller (admin)")
    ResponseEntity<CallerResponse> putCaller(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String reason,
            @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
            @RequestHeader(name = HttpHeaders.IF_NONE_MATCH, required = false) @Nullable String ifNoneMatch,
            @Valid @RequestBody CallerDefinition definition) {
        service.put(
                Actor.of(admin.name(), reason),
                Identifiers.checked("name", name),
                definition,
                new EditCondition(ifMatch, ifNoneMatch));
        return tagged(service.get(name, warningsAbout(definition.toCaller(name))));
    }

    @GetMapping("/callers/{name}")
    @Operation(summary = "Get a caller, with its powers and its keys' ids (admin)")
    ResponseEntity<CallerResponse> getCaller(@PathVariable String name) {
        return tagged(service.get(name, List.of()));
    }

    @GetMapping("/callers")
    @Operation(summary = "List callers by name (operator, admin)")
    Page<CallerResponse> listCallers(@Valid @ParameterObject CallerQuery query) {
        return service.list(query.cursor(), requireNonNullElse(query.limit(), Page.MAX_LIMIT));
    }

    @DeleteMapping("/callers/{name}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Delete a caller and its keys. Its name cannot be used again (admin)")
    void deleteCaller(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String reason,
            @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
        service.delete(Actor.of(admin.name(), reason), name, new EditCondition(ifMatch, null));
    }

    @PostMapping("/callers/{name}/keys")
    @ResponseStatus(HttpStatus.CREATED)
    @Operation(summary = "Make a key, which is shown only in this reply (admin)")
    CallerResponse.NewKey createKey(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String reason,
            @RequestBody(required = false) NoFields body) {
        return service.createKey(Actor.of(admin.name(), reason), name);
    }

    @DeleteMapping("/callers/{name}/keys/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Revoke a key (admin)")
    void revokeKey(
            @AuthenticationPrincipal Caller admin,
            @PathVariable String name,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String reason) {
        service.revokeKey(Actor.of(admin.name(), reason), name, id);
    }

    private static ResponseEntity<CallerResponse> tagged(CallerResponse caller) {
        return ResponseEntity.ok()
                .eTag(EditCondition.etagOf(caller.definition(), caller))
                .body(caller);
    }

    private List<String> warningsAbout(Caller caller) {
        Powers powers = caller.powers();
        List<String> warnings = new ArrayList<>();
        if (caller.roles().contains(Role.CLIENT) && powers.limits().isEmpty()) {
            warnings.add("This caller has no limits, so it cannot pay in any currency.");
        }
        caller.payerWarning().ifPresent(warnings::add);
        if (!powers.payees().isAll()) {
            unknown.amongPayees(powers.payees().ids()).forEach(warnings::add);
        }
        unknown.amongCallers(powers.refundsFor()).forEach(warnings::add);
        return warnings;
    }
}
