package dev.paymentagent.payment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entry of the directory.
 *
 * @param account where the provider sends the money. Null if the payee has only a bank account
 * @param identifiers its VAT numbers, IBANs and the like, by which its invoices are recognised
 * @param onBehalfOf whether charges are made in the payee's own name, as a payee in another region needs
 */
public record Payee(
        String id,
        String name,
        List<String> aliases,
        @Nullable String account,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        List<String> identifiers,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean onBehalfOf,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable ApplicationFee applicationFee,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable BankAccount bankAccount) {

    public Payee {
        identifiers = requireNonNullElse(identifiers, List.of());
        onBehalfOf = Boolean.TRUE.equals(onBehalfOf) ? Boolean.TRUE : null;
    }

    public Payee(String id, String name, List<String> aliases, @Nullable String account) {
        this(id, name, aliases, account, List.of(), null, null, null);
    }

    @Override
    public List<String> identifiers() {
        return requireNonNull(identifiers);
    }

    /** Null if it has no account on that rail. */
    public @Nullable String accountOn(Rail rail) {
        return rail == Rail.PROVIDER ? account : bankAccount == null ? null : bankAccount.iban();
    }

    public boolean hasAccountsOf(Payee other) {
        return Stream.of(Rail.values()).allMatch(rail -> Objects.equals(accountOn(rail), other.accountOn(rail)));
    }

    public boolean takesBankTransferOf(Money money) {
        return bankAccount != null && bankAccount.inEea() && money.currency().equals(BankAccount.EURO);
    }

    /** Its invoices are recognised by these. */
    public List<String> identifiersAndIban() {
        return Stream.concat(identifiers().stream(), Stream.ofNullable(accountOn(Rail.BANK)))
                .toList();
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
