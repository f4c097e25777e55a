package dev.paymentagent.agent.core;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Order;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.agent.language.Names;
import dev.paymentagent.payment.Payee;
import java.util.List;
import java.util.stream.Stream;

/** Resolves an order's payee. Money goes to a directory entry, or to the merchant if the order names nobody. */
final class PayeeResolver {

    private PayeeResolver() {}

    static Outcome resolve(RunContext run, Order order) {
        run.setOrder(order);
        String name = order.payee();
        if (name == null) {
            List<Payee> mentioned = run.hasText() ? run.mentionedPayees() : List.of();
            return mentioned.isEmpty()
                    ? Outcome.pay(new Intent.Charge(order.money(), null))
                    : run.askToChoose(mentioned, "The text mentions " + list(mentioned) + ". Who should be paid?");
        }
        List<Payee> matches = run.hasText() ? run.payeesNamed(name) : byExactId(run.payeesNamed(name), name);
        if (matches.isEmpty()) {
            return run.askToChoose(matches, "\"" + name + "\" is not in the payee directory. Who should be paid?");
        }
        if (matches.size() > 1) {
            return run.askToChoose(matches, "\"" + name + "\" could be " + list(matches) + ". Which should be paid?");
        }
        Payee payee = matches.get(0);
        List<Payee> longer =
                run.hasText() && !run.policy().followsFirstRules() ? withLongerName(run, payee, name) : List.of();
        if (!longer.isEmpty()) {
            List<Payee> both = Stream.concat(matches.stream(), longer.stream()).toList();
            return run.askToChoose(both, "The payee could be " + list(both) + ". Which should be paid?");
        }
        run.setOrder(new Order(order.money(), payee.id()));
        return Outcome.pay(new Intent.Charge(order.money(), payee));
    }

    static boolean hasLongerName(RunContext run, List<Payee> payees) {
        String stated = run.reading().payee();
        return stated != null
                && payees.stream()
                        .anyMatch(payee -> !withLongerName(run, payee, stated).isEmpty());
    }

    /** Other payees in the text whose name contains this name, as "Amazon for Business" contains "Amazon". */
    private static List<Payee> withLongerName(RunContext run, Payee payee, String name) {
        return run.mentionedPayees().stream()
                .filter(other -> !other.id().equals(payee.id()))
                .filter(other -> other.names().stream()
                        .anyMatch(longer -> Names.mentions(longer, name) && Names.mentions(run.text(), longer)))
                .toList();
    }

    /** An older directory may have ids that differ only in case. An exact match in the payee field selects one of them. */
    private static List<Payee> byExactId(List<Payee> matches, String id) {
        List<Payee> exact =
                matches.stream().filter(payee -> payee.id().equals(id)).toList();
        return !exact.isEmpty() && matches.stream().allMatch(payee -> payee.id().equalsIgnoreCase(id))
                ? exact
                : matches;
    }

    private static String list(List<Payee> payees) {
        return payees.stream().limit(5).map(Payee::describe).collect(joining(" or "));
    }
}
