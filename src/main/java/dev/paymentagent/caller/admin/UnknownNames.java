package dev.paymentagent.caller.admin;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.payee.PayeeRepository;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** A caller or a budget may be saved before those that it names. These warnings let a misspelling be noticed at once. */
@Component
public class UnknownNames {

    private final CallerRegistry callers;
    private final PayeeRepository payees;

    UnknownNames(CallerRegistry callers, PayeeRepository payees) {
        this.callers = callers;
        this.payees = payees;
    }

    public Stream<String> amongCallers(List<String> names) {
        return names.stream()
                .filter(name -> callers.named(name).isEmpty())
                .map(name -> "No caller is named " + name + ".");
    }

    public Stream<String> amongPayees(List<String> ids) {
        return ids.stream().filter(id -> payees.find(id).isEmpty()).map(id -> "No payee has the id " + id + ".");
    }
}
