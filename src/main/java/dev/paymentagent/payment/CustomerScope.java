package dev.paymentagent.payment;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The customer to whom a request is confined. It can see and move no other customer's money.
 *
 * @param email null if the customer was named by id
 * @param ids every customer with that address, and the guest. Empty until the provider has been asked
 * @param payers the default payment methods to choose from, if several customers share the address
 * @param payerGiven whether the request names its payment method. Its text is then an order, and not a ticket
 * @param tokenId set if a token sent the request
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record CustomerScope(
        @Nullable String email,
        List<String> ids,
        List<Payer> payers,
        boolean payerGiven,
        @Nullable String tokenId) {

    private static final Pattern ADDRESS = Pattern.compile("[^\\p{Z}\\p{C}@<>,;:]+@[^\\p{Z}\\p{C}@<>,;:]+(?<!\\.)");
    private static final Pattern ID = Pattern.compile("\\w[\\w.-]*");

    /** Reads a customer's id or e-mail address. */
    public static CustomerScope parse(String given) {
        if (ADDRESS.matcher(given).matches()) {
            return new CustomerScope(given, List.of(), List.of(), false, null);
        }
        if (!ID.matcher(given).matches() || given.equals(Payer.NONE.customer())) {
            throw new InvalidInputException(
                    "customer must be one id, such as cus_123, or one e-mail address with nothing around it");
        }
        return new CustomerScope(null, List.of(given), List.of(), false, null);
    }

    public static CustomerScope parseAddress(String given) {
        if (!ADDRESS.matcher(given).matches()) {
            throw new InvalidInputException(
                    "email must be one address with nothing around it. In a URL, a + must be percent-encoded");
        }
        return parse(given);
    }

    public static CustomerScope of(Payer named) {
        return new CustomerScope(null, List.of(named.customer()), List.of(), true, null);
    }

    /** The id, or the address in lower case. */
    public String name() {
        return email != null ? Customer.inLowerCase(email) : ids.get(0);
    }

    public boolean includes(Payer payer) {
        return ids.contains(payer.customer());
    }

    public boolean needsLookUp() {
        return email != null && ids.isEmpty();
    }

    /** @param customers those who have this scope's address */
    public CustomerScope resolvedTo(List<Customer> customers) {
        List<String> all = Stream.concat(
                        customers.stream().map(Customer::id), Stream.of(Customer.guestId(requireNonNull(email))))
                .toList();
        return new CustomerScope(email, all, payers, payerGiven, tokenId);
    }

    /** What both scopes include, which may be nobody. */
    public CustomerScope narrowedTo(CustomerScope other) {
        List<String> shared = ids.stream().filter(other.ids::contains).toList();
        boolean keepsGuest = email != null && shared.contains(Customer.guestId(email));
        return new CustomerScope(keepsGuest ? email : null, shared, payers, payerGiven, tokenId);
    }

    public CustomerScope choosingAmong(List<Payer> defaults) {
        return new CustomerScope(email, ids, defaults, payerGiven, tokenId);
    }

    public CustomerScope ofToken(String id) {
        return new CustomerScope(email, ids, payers, payerGiven, id);
    }
}
