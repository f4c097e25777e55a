package dev.paymentagent.payee;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.agent.language.Redaction;
import dev.paymentagent.caller.PaymentSettings;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.processing.RequestParser;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PayeeController {

    private static final int MAX_ALIASES = 20;

    /** @param warnings why a name that was saved cannot be paid by that name */
    private record Saved(
            String id,
            String name,
            List<String> aliases,
            String account,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    private final PayeeRepository payees;
    private final Currency defaultCurrency;

    PayeeController(PayeeRepository payees, PaymentSettings settings) {
        this.defaultCurrency = Money.currency(settings.defaultCurrency());
        this.payees = payees;
    }

    @PutMapping("/payees/{id}")
    ResponseEntity<byte[]> put(@PathVariable String id, HttpServletRequest request) {
        JsonFields fields = JsonFields.of(Bodies.json(request), "name", "aliases", "account");
        Payee payee = new Payee(
                checked(id),
                name("name", fields.requiredText("name")),
                fields.texts("aliases", MAX_ALIASES).stream()
                        .map(alias -> name("aliases", alias))
                        .toList(),
                RequestParser.withoutCard("account", fields.requiredText("account")));
        payees.put(payee);
        List<String> warnings = Stream.concat(Stream.of(payee.name()), payee.aliases().stream())
                .distinct()
                .flatMap(name -> whyNotPayable(payee, name).stream())
                .toList();
        return Responses.ok(new Saved(payee.id(), payee.name(), payee.aliases(), payee.account(), warnings));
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

    @GetMapping("/payees/{id}")
    ResponseEntity<byte[]> get(@PathVariable String id) {
        return Responses.ok(payees.find(checked(id)).orElseThrow(() -> RefusedException.notFound("payee")));
    }

    @GetMapping("/payees")
    ResponseEntity<byte[]> list() {
        return Responses.ok(Map.of("data", payees.all()));
    }

    @DeleteMapping("/payees/{id}")
    ResponseEntity<Void> delete(@PathVariable String id) {
        if (!payees.delete(checked(id))) {
            throw RefusedException.notFound("payee");
        }
        return ResponseEntity.noContent().build();
    }

    private static String checked(String id) {
        if (!id.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")) {
            throw new InvalidInputException("id must be up to 64 letters, digits, dots, hyphens or underscores");
        }
        return RequestParser.withoutCard("id", id);
    }

    private static String name(String field, String name) {
        if (Names.key(name).codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw new InvalidInputException(field + " must hold a letter or a digit");
        }
        return RequestParser.withoutCard(field, name);
    }
}
