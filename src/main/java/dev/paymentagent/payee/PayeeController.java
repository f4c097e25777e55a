package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.MoneySettings;
import dev.paymentagent.language.CardNumbers;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.language.Names;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.language.Redaction;
import dev.paymentagent.payment.ApplicationFee;
import dev.paymentagent.payment.BankAccounts;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import jakarta.validation.constraints.Size;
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

    record PayeeRequest(
            @NotNull @NoCardNumber String name,

            @Size(max = 20, message = "must be an array of at most {max} strings") @Nullable
            List<@NoCardNumber String> aliases,

            @NotNull @NoCardNumber String account,

            @Schema(
                    description =
                            "VAT numbers and IBANs, by which its invoices are recognised. If absent, they stay as they are.")
            @Size(max = 20, message = "must be an array of at most {max} strings")
            @Nullable
            List<
                            @Pattern(
                                    regexp = "(?:[^\\p{L}\\p{N}]*+[\\p{L}\\p{N}]){6,40}[^\\p{L}\\p{N}]*",
                                    message = "must have from 6 to 40 letters and digits")
                            String>
                    identifiers,

            @Schema(
                    description =
                            "Charge in the payee's own name, as one in another region needs. If absent, it stays as it is.")
            @Nullable
            Boolean onBehalfOf,

            @Nullable FeeRequest applicationFee) {}

    /** @param warnings why a name that was just saved cannot be paid by that name */
    record PayeeResponse(
            String id,
            String name,
            List<String> aliases,
            String account,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> identifiers,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean onBehalfOf,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            ApplicationFee applicationFee,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Instant coolingOffUntil,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    /** @param nextCursor null on the last page */
    record Payees(List<PayeeResponse> data, @Nullable String nextCursor) {}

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

    PayeeController(
            PayeeRepository payees, PayeeService service, PayeeSettings settings, MoneySettings defaults, Clock clock) {
        this.payees = payees;
        this.service = service;
        this.settings = settings;
        this.defaultCurrency = defaults.currency();
        this.clock = clock;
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
        Payee payee = new Payee(
                checked(id), request.name(), requireNonNullElse(request.aliases(), List.of()), request.account());
        requireReadable("name", payee.name());
        requireNonNullElse(request.identifiers(), List.<String>of()).forEach(PayeeController::requireIdentifier);
        payee.aliases().forEach(alias -> requireReadable("aliases", alias));
        PayeeEntry saved = service.put(
                Actor.of(operator.name(), reason),
                payee,
                new PayeeExtras(
                        request.identifiers(),
                        request.onBehalfOf(),
                        request.applicationFee() == null
                                ? null
                                : request.applicationFee().toFee()),
                new EditCondition(ifMatch, ifNoneMatch));
        List<String> warnings = Stream.concat(Stream.of(payee.name()), payee.aliases().stream())
                .distinct()
                .flatMap(name -> whyNotPayable(payee, name).stream())
                .toList();
        return ResponseEntity.ok().eTag(EditCondition.etagOf(saved.payee())).body(show(saved, warnings));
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
    Payees listPayees(@AuthenticationPrincipal Caller caller, @ParameterObject PayeeQuery query) {
        boolean unpaged = query.limit() == null && query.cursor() == null;
        Page<PayeeResponse> page = Page.of(
                unpaged ? Integer.valueOf(Page.MAX_LIMIT) : query.limit(),
                limit -> payees.search(caller.visiblePayees(), query.q(), query.cursor(), limit),
                entry -> entry.payee().id(),
                entry -> show(entry, List.of()));
        return new Payees(page.data(), page.nextCursor());
    }

    @GetMapping("/payees/{id}/history")
    @Operation(summary = "List the changes to an entry, newest first (approver, operator, admin)")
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
                payee.account(),
                payee.identifiers(),
                payee.onBehalfOf(),
                payee.applicationFee(),
                entry.coolingOffUntil(settings.period(), clock.instant()).orElse(null),
                warnings);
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

    private static void requireReadable(String field, String name) {
        if (Names.key(name).codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw new InvalidInputException(field + " must hold a letter or a digit");
        }
    }

    /** A French SIRET has 14 digits and the same checksum as a card, so only longer numbers are refused. */
    private static void requireIdentifier(String identifier) {
        String compact = BankAccounts.compact(identifier);
        if (!BankAccounts.looksLikeIban(compact) && CardNumbers.writtenAsCardIn(identifier) && compact.length() > 14) {
            throw new InvalidInputException("identifiers " + NoCardNumber.RULE);
        }
    }
}
