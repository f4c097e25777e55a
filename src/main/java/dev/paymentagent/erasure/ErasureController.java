package dev.paymentagent.erasure;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.json.RequestText;
import dev.paymentagent.language.Identifiers;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.payment.CustomerScope;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import org.jspecify.annotations.Nullable;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.annotation.JsonDeserialize;

@RestController
@Tag(name = "audit")
class ErasureController {

    @Schema(description = "Either `payee` or `customer`.")
    record ErasureRequest(
            @Schema(description = "A payee's id. The payee may have been removed already.") @Nullable
            String payee,

            @Schema(description = "The provider's id for a customer, or an e-mail address.")
            @JsonDeserialize(using = RequestText.NoLookAlikes.class)
            @NoCardNumber
            @Nullable
            String customer,

            @NotNull @NoCardNumber(sentence = true) String reason) {

        @AssertTrue(message = "payee or customer is required, but not both")
        boolean isOnePerson() {
            return (payee == null) != (customer == null);
        }
    }

    private final PersonFinder people;
    private final ErasureService erasures;

    ErasureController(PersonFinder people, ErasureService erasures) {
        this.people = people;
        this.erasures = erasures;
    }

    @PostMapping("/erasures")
    @Operation(summary = "Erase a payee's or a customer's personal data. This cannot be undone (admin)")
    Erasure erasePerson(@AuthenticationPrincipal Caller admin, @Valid @RequestBody ErasureRequest request) {
        Person person = request.payee() != null
                ? people.payee(Identifiers.checked("payee", request.payee()))
                : people.customer(CustomerScope.parse(requireNonNull(request.customer())));
        return erasures.erase(Actor.of(admin.name(), request.reason()), person);
    }
}
