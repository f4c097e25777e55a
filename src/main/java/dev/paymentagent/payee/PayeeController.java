package dev.paymentagent.payee;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.agent.language.CardNumbers;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.NoCardNumber;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Redaction;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.policy.PolicySettings;
import dev.paymentagent.support.RefusedException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Size;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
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

            @NotNull @NoCardNumber String account) {}

    /** @param warnings why a name that was just saved cannot be paid by that name */
    record PayeeResponse(
            String id,
            String name,
            List<String> aliases,
            String account,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {

        static PayeeResponse of(Payee payee, List<String> warnings) {
            return new PayeeResponse(payee.id(), payee.name(), payee.aliases(), payee.account(), warnings);
        }
    }

    record Payees(List<PayeeResponse> data) {}

    private final PayeeRepository payees;
    private final Currency defaultCurrency;

    PayeeController(PayeeRepository payees, PolicySettings settings) {
        this.defaultCurrency = settings.currency();
        this.payees = payees;
    }

    @PutMapping("/payees/{id}")
    @Operation(summary = "Add or replace an entry (operator)")
    PayeeResponse putPayee(@PathVariable String id, @Valid @RequestBody PayeeRequest request) {
        Payee payee = new Payee(
                checked(id), request.name(), requireNonNullElse(request.aliases(), List.of()), request.account());
        requireReadable("name", payee.name());
        payee.aliases().forEach(alias -> requireReadable("aliases", alias));
        payees.put(payee);
        List<String> warnings = Stream.concat(Stream.of(payee.name()), payee.aliases().stream())
                .distinct()
                .flatMap(name -> whyNotPayable(payee, name).stream())
                .toList();
        return PayeeResponse.of(payee, warnings);
    }

    @GetMapping("/payees/{id}")
    @Operation(summary = "Get an entry")
    PayeeResponse getPayee(@PathVariable String id) {
        return PayeeResponse.of(
                payees.find(checked(id)).orElseThrow(() -> RefusedException.notFound("payee")), List.of());
    }

    @GetMapping("/payees")
    @Operation(summary = "List the directory")
    Payees listPayees() {
        return new Payees(payees.all().stream()
                .map(payee -> PayeeResponse.of(payee, List.of()))
                .toList());
    }

    @DeleteMapping("/payees/{id}")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Remove an entry (operator)")
    void deletePayee(@PathVariable String id) {
        if (!payees.delete(checked(id))) {
            throw RefusedException.notFound("payee");
        }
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
        if (!id.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")) {
            throw new InvalidInputException("id must be up to 64 letters, digits, dots, hyphens or underscores");
        }
        if (CardNumbers.writtenAsCardIn(id)) {
            throw new InvalidInputException("id " + NoCardNumber.RULE);
        }
        return id;
    }

    private static void requireReadable(String field, String name) {
        if (Names.key(name).codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw new InvalidInputException(field + " must hold a letter or a digit");
        }
    }
}
