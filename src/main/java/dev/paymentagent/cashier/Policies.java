package dev.paymentagent.cashier;

import dev.paymentagent.ledger.StoredPolicies;
import dev.paymentagent.run.Policy;
import dev.paymentagent.settings.Callers;
import dev.paymentagent.settings.PolicyFactory;
import dev.paymentagent.store.Transactions;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Each caller's policy, stored at start-up so that the runs decided under it can be replayed. */
@Component
public class Policies {

    private record Stored(String id, Policy policy) {}

    private final Map<String, Stored> byCaller = new HashMap<>();
    private final Stored forFormerCallers;

    Policies(PolicyFactory factory, Callers callers, StoredPolicies stored, Transactions transactions) {
        Function<Policy, Stored> store = policy -> new Stored(transactions.write(() -> stored.add(policy)), policy);
        callers.names().forEach(caller -> byCaller.put(caller, store.apply(factory.policyFor(caller))));
        forFormerCallers = store.apply(factory.defaultPolicy());
    }

    public Policy of(String caller) {
        return byCaller.getOrDefault(caller, forFormerCallers).policy();
    }

    String idOf(String caller) {
        return byCaller.getOrDefault(caller, forFormerCallers).id();
    }
}
