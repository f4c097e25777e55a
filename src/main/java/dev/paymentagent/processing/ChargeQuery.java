package dev.paymentagent.processing;

import dev.paymentagent.json.RequestText;
import dev.paymentagent.payment.CustomerScope;
import io.swagger.v3.oas.annotations.Parameter;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

/** Which charges to find. At least one filter is needed, unless a token names the customer. */
public record ChargeQuery(
        @Parameter(description = "In any letter case. It finds guests, and every customer with this address.")
        @JsonDeserialize(using = RequestText.NoLookAlikes.class)
        @Nullable
        String email,

        @Parameter(description = "The provider's id for the customer.")
        @JsonDeserialize(using = RequestText.NoLookAlikes.class)
        @Nullable
        String customer,

        @Parameter(description = "An order number.") @Nullable
        String order) {

    List<CustomerScope> scopes() {
        return Stream.concat(
                        Stream.ofNullable(email).map(CustomerScope::parseAddress),
                        Stream.ofNullable(customer).map(CustomerScope::parse))
                .toList();
    }
}
