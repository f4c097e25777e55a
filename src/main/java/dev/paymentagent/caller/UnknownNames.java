package dev.paymentagent.caller;

import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** A caller or a budget may be saved before those that it names. These warnings let a misspelling be noticed at once. */
@Component
public class UnknownNames {

    /** The payees, which depend on this package. */
    public interface Directory {
        boolean has(String id);
    }

    private final CallerRegistry callers;
    private final Directory payees;

    UnknownNames(CallerRegistry callers, Directory payees) {
        this.callers = callers;
        this.payees = payees;
    }

    public Stream<String> amongCallers(List<String> names) {
        return names.stream()
                .filter(name -> callers.named(name).isEmpty())
                .map(name -> "No caller is named " + name + ".");
    }

    public Stream<String> amongPayees(List<String> ids) {
        return ids.stream().filter(id -> !payees.has(id)).map(id -> "No payee has the id " + id + ".");
    }
}
