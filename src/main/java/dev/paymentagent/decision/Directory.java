package dev.paymentagent.decision;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.run.Intent;
import dev.paymentagent.run.Lookups;
import dev.paymentagent.run.Order;
import dev.paymentagent.run.Ruling;
import java.util.List;

/** Resolves an order's payee. Money goes to a directory entry or to the merchant, and a named payee is never dropped. */
final class Directory {

    private Directory() {}

    static Ruling address(Deliberation run, Order order) {
        run.readAs(order);
        String name = order.payee();
        if (name == null) {
            List<Payee> mentioned = run.hasText() ? mentionedIn(run) : List.of();
            return mentioned.isEmpty()
                    ? Ruling.pay(new Intent(PaymentKind.CHARGE, order.money(), null, null))
                    : Retrieval.ask(run, mentioned, "The text mentions " + list(mentioned) + ". Who should be paid?");
        }
        List<Payee> matches = named(run, name);
        if (matches.isEmpty()) {
            return Retrieval.ask(run, matches, "\"" + name + "\" is not in the payee directory. Who should be paid?");
        }
        if (matches.size() > 1) {
            return Retrieval.ask(
                    run, matches, "\"" + name + "\" could be " + list(matches) + ". Which should be paid?");
        }
        Payee payee = matches.get(0);
        run.readAs(new Order(order.money(), payee.id()));
        return Ruling.pay(new Intent(PaymentKind.CHARGE, order.money(), payee, null));
    }

    static List<Payee> named(Deliberation run, String name) {
        return run.ask(new Lookups.Payees(name, false)).matches();
    }

    static List<Payee> mentionedIn(Deliberation run) {
        return run.ask(new Lookups.Payees(run.text(), true)).matches();
    }

    private static String list(List<Payee> payees) {
        return payees.stream()
                .limit(5)
                .map(payee -> payee.name() + " (" + payee.id() + ")")
                .collect(joining(" or "));
    }
}
