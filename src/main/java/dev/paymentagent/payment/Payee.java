package dev.paymentagent.payment;

import java.util.List;
import java.util.stream.Stream;

/** An entry of the directory. {@code account} is where the provider sends the money. */
public record Payee(String id, String name, List<String> aliases, String account) {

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
