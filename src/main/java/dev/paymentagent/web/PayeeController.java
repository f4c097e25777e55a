package dev.paymentagent.web;

import dev.paymentagent.cashier.Intake;
import dev.paymentagent.language.Names;
import dev.paymentagent.ledger.Payees;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.run.Fields;
import dev.paymentagent.run.RefusedException;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Map;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class PayeeController {

    private static final int MAX_ALIASES = 20;

    private final Payees payees;

    PayeeController(Payees payees) {
        this.payees = payees;
    }

    @PutMapping("/payees/{id}")
    ResponseEntity<byte[]> put(@PathVariable String id, HttpServletRequest request) {
        Fields fields = Fields.of(Bodies.json(request), "name", "aliases", "account");
        Payee payee = new Payee(
                checked(id),
                name("name", fields.requiredText("name")),
                fields.texts("aliases", MAX_ALIASES).stream()
                        .map(alias -> name("aliases", alias))
                        .toList(),
                Intake.withoutCard("account", fields.requiredText("account")));
        payees.put(payee);
        return Responses.ok(payee);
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
        return Intake.withoutCard("id", id);
    }

    private static String name(String field, String name) {
        if (Names.key(name).codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw new InvalidInputException(field + " must hold a letter or a digit");
        }
        return Intake.withoutCard(field, name);
    }
}
