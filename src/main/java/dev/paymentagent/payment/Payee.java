package dev.paymentagent.payment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the directory.
 *
 * @param account where the provider sends the money
 * @param identifiers its VAT numbers, IBANs and the like, by which its invoices are recognised
 * @param onBehalfOf whether charges are made in the payee's own name, as a payee in another region needs
 */
public record Payee(
        String id,
        String name,
        List<String> aliases,
        String account,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        List<String> identifiers,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean onBehalfOf,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ApplicationFee applicationFee) {

    public Payee {
        identifiers = requireNonNullElse(identifiers, List.of());
        onBehalfOf = Boolean.TRUE.equals(onBehalfOf) ? Boolean.TRUE : null;
    }

    public Payee(String id, String name, List<String> aliases, String account, @Nullable List<String> identifiers) {
        this(id, name, aliases, account, identifiers, null, null);
    }

    public Payee(String id, String name, List<String> aliases, String account) {
        this(id, name, aliases, account, List.of());
    }

    @Override
    public List<String> identifiers() {
        return requireNonNull(identifiers);
    }

    /** Every name by which it can be paid: its id, its name and its aliases. */
    public List<String> names() {
        return Stream.concat(Stream.of(id, name), aliases.stream()).toList();
    }

    /** The name and the id, such as "Dana Lee (dana)". */
    public String describe() {
        return describe(name, id);
    }

    public static String describe(String name, String id) {
        return name.equals(id) ? id : name + " (" + id + ")";
    }
}
