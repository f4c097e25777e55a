package dev.paymentagent.agent.core;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Lookups;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.Payee;
import java.util.List;
import java.util.stream.Stream;

/** Resolves an order's payee. Money goes to a directory entry or to the merchant, and a named payee is never dropped. */
final class PayeeResolver {

    private PayeeResolver() {}

    static Outcome address(RunContext run, Order order) {
        run.readAs(order);
        String name = order.payee();
        if (name == null) {
            List<Payee> mentioned = run.hasText() ? run.mentionedPayees() : List.of();
            return mentioned.isEmpty()
                    ? Outcome.pay(new Intent.Charge(order.money(), null))
                    : RetrievalBrake.ask(
                            run, mentioned, "The text mentions " + list(mentioned) + ". Who should be paid?");
        }
        List<Payee> matches = run.hasText() ? named(run, name) : byExactId(named(run, name), name);
        if (matches.isEmpty()) {
            return RetrievalBrake.ask(
                    run, matches, "\"" + name + "\" is not in the payee directory. Who should be paid?");
        }
        if (matches.size() > 1) {
            return RetrievalBrake.ask(
                    run, matches, "\"" + name + "\" could be " + list(matches) + ". Which should be paid?");
        }
        Payee payee = matches.get(0);
        List<Payee> longer =
                run.hasText() && !run.policy().followsFirstRules() ? withLongerName(run, payee, name) : List.of();
        if (!longer.isEmpty()) {
            List<Payee> both = Stream.concat(matches.stream(), longer.stream()).toList();
            return RetrievalBrake.ask(run, both, "The payee could be " + list(both) + ". Which should be paid?");
        }
        run.readAs(new Order(order.money(), payee.id()));
        return Outcome.pay(new Intent.Charge(order.money(), payee));
    }

    /** Other entries whose name is in the text and holds this one, as in "Amazon for Business's account". */
    private static List<Payee> withLongerName(RunContext run, Payee payee, String name) {
        return run.mentionedPayees().stream()
                .filter(other -> !other.id().equals(payee.id()))
                .filter(other -> other.names().stream()
                        .anyMatch(longer -> Names.mentions(longer, name) && Names.mentions(run.text(), longer)))
                .toList();
    }

    /** An older directory may hold ids that differ only in case. A field that gives one of them exactly means that one. */
    private static List<Payee> byExactId(List<Payee> matches, String id) {
        List<Payee> exact =
                matches.stream().filter(payee -> payee.id().equals(id)).toList();
        return !exact.isEmpty() && matches.stream().allMatch(payee -> payee.id().equalsIgnoreCase(id))
                ? exact
                : matches;
    }

    static List<Payee> named(RunContext run, String name) {
        return run.ask(new Lookups.Payees(name, false)).matches();
    }

    private static String list(List<Payee> payees) {
        return payees.stream().limit(5).map(Payee::describe).collect(joining(" or "));
    }
}
