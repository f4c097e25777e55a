package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.csv.CsvTable;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payment.ApplicationFee;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.FileBody;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import dev.paymentagent.web.TakesFile;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.time.Clock;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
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

/** The directory of those who can be paid. */
@RestController
@Tag(name = "payees")
class PayeeController {

    /** @param warnings why a name or an account that was just saved cannot be paid */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record PayeeResponse(
            String id,
            String name,
            List<String> aliases,

            @Schema(description = "Empty if the payee has only a bank account.")
            String account,

            @Nullable BankAccount bankAccount,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> identifiers,

            @Nullable Boolean onBehalfOf,

            @Nullable ApplicationFee applicationFee,

            @Nullable Instant coolingOffUntil,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    record PayeeQuery(
            @Parameter(description = "A part of an id, a name or an alias.") @Nullable
            String q,

            @Parameter(description = "Without it or a cursor, up to 1,000 are listed.") @PageLimit @Nullable
            Integer limit,

            @Nullable String cursor) {}

    record HistoryQuery(
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = "aud" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    private final PayeeRepository payees;
    private final PayeeService service;
    private final PayeeSettings settings;
    private final Currency defaultCurrency;
    private final Clock clock;
    private final PayeeImportService imports;

    PayeeController(
            PayeeRepository payees,
            PayeeService service,
            PayeeSettings settings,
            MoneySettings defaults,
            Clock clock,
            PayeeImportService imports) {
        this.payees = payees;
        this.service = service;
        this.settings = settings;
        this.defaultCurrency = defaults.currency();
        this.clock = clock;
        this.imports = imports;
    }

    @PutMapping("/payees/{id}")
    @Operation(summary = "Add or replace an entry (operator)")
    ResponseEntity<PayeeResponse> putPayee(
            @AuthenticationPrincipal Caller operator,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String reason,
            @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch,
            @RequestHeader(name = HttpHeaders.IF_NONE_MATCH, required = false) @Nullable String ifNoneMatch,
            @Valid @RequestBody PayeeRequest request) {
        PayeeEntry saved = service.put(
                Actor.of(operator.name(), reason),
                checked(id),
                request.checked(),
                new EditCondition(ifMatch, ifNoneMatch));
        Payee payee = saved.payee();

        return ResponseEntity.ok().eTag(EditCondition.etagOf(saved.payee())).body(show(saved, warningsAbout(payee)));
    }

    @PostMapping("/payees/import")
    @Operation(summary = "Add or change up to 1,000 entries from a CSV file, all or none (operator)")
    @TakesFile
    PayeeImportService.PayeeImport importPayees(@AuthenticationPrincipal Caller operator, HttpServletRequest request) {
        return imports.importPayees(
                new Actor(operator.name(), "Imported from a file."), FileBody.text(request, CsvTable.MAX_MEGABYTES));
    }

    @GetMapping("/payees/{id}")
    @Operation(summary = "Get an entry, with its ETag")
    ResponseEntity<PayeeResponse> getPayee(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        PayeeEntry entry = payees.entry(checked(id))
                .filter(found -> caller.visiblePayees().includes(id))
                .orElseThrow(() -> RefusedException.notFound("payee"));
        return ResponseEntity.ok().eTag(EditCondition.etagOf(entry.payee())).body(show(entry, List.of()));
    }

    @GetMapping("/payees")
    @Operation(summary = "List or search the directory. A client sees the payees that it may pay")
    Page<PayeeResponse> listPayees(@AuthenticationPrincipal Caller caller, @ParameterObject PayeeQuery query) {
        boolean unpaged = query.limit() == null && query.cursor() == null;
        return Page.of(
                unpaged ? Integer.valueOf(Page.MAX_LIMIT) : query.limit(),
                limit -> payees.search(caller.visiblePayees(), query.q(), query.cursor(), limit),
                entry -> entry.payee().id(),
                entry -> show(entry, List.of()));
    }

    @GetMapping("/payees/{id}/history")
    @Operation(summary = "List the changes to an entry, newest first (approver, operator, admin, viewer)")
    Page<AuditEntry> getPayeeHistory(@PathVariable String id, @ParameterObject HistoryQuery query) {
        return service.history(checked(id), query.limit(), query.cursor());
    }

    @DeleteMapping("/payees/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Remove an entry (operator)")
    void deletePayee(
            @AuthenticationPrincipal Caller operator,
            @PathVariable String id,
            @RequestParam(required = false) @Nullable String reason,
            @RequestHeader(name = HttpHeaders.IF_MATCH, required = false) @Nullable String ifMatch) {
        service.delete(Actor.of(operator.name(), reason), checked(id), new EditCondition(ifMatch, null));
    }

    private PayeeResponse show(PayeeEntry entry, List<String> warnings) {
        Payee payee = entry.payee();
        return new PayeeResponse(
                payee.id(),
                payee.name(),
                payee.aliases(),
                requireNonNullElse(payee.account(), ""),
                payee.bankAccount(),
                payee.identifiers(),
                payee.onBehalfOf(),
                payee.applicationFee(),
                entry.coolingOffUntil(settings.period(), clock.instant()).orElse(null),
                warnings);
    }

    private List<String> warningsAbout(Payee payee) {
        return Stream.concat(
                        Stream.concat(Stream.of(payee.name()), payee.aliases().stream())
                                .distinct()
                                .flatMap(name -> whyNotPayable(payee, name).stream()),
                        Stream.ofNullable(payee.bankAccount())
                                .filter(account -> !account.inEea())
                                .map(BankAccount::whyUnreachable))
                .toList();
    }

    private Optional<String> whyNotPayable(Payee payee, String name) {
        List<String> others = payees.named(name).stream()
                .filter(other -> !other.id().equals(payee.id()))
                .limit(5)
                .map(Payee::describe)
                .toList();
        if (!others.isEmpty()) {
            return Optional.of("An order to \"" + name + "\" will be asked about, because that also names "
                    + String.join(", ", others) + ".");
        }
        if (OrderReader.canBePaidByName(name, defaultCurrency)) {
            return Optional.empty();
        }
        String why = Redaction.apply(name).equals(name)
                ? "it reads as a part of the order"
                : "it is masked as personal data before the order is read";
        return Optional.of("An instruction cannot always pay \"" + name + "\" by that name, because " + why
                + ". Add an alias, or send the payee as a field.");
    }

    private static String checked(String id) {
        return Identifiers.checked("id", id);
    }
}
