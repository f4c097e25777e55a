package dev.paymentagent.cashier;

import dev.paymentagent.ledger.StoredPolicies;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Policy;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.settings.Callers;
import dev.paymentagent.settings.PolicyFactory;
import dev.paymentagent.store.Transactions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Each caller's policy, stored at start-up so that the runs decided under it can be replayed. */
@Component
public class Policies {

    private record Stored(String id, Policy policy) {}

    private final Map<String, Stored> byCaller = new HashMap<>();
    private final Duration longestRun;

    Policies(PolicyFactory factory, Callers callers, StoredPolicies stored, Transactions transactions) {
        longestRun = factory.defaultPolicy().longestRun();
        for (String caller : callers.names()) {
            Policy policy = factory.policyFor(caller);
            byCaller.put(caller, new Stored(transactions.write(() -> stored.add(policy)), policy));
        }
    }

    public Policy of(String caller) {
        return storedFor(caller).policy();
    }

    /** The longest that deciding may take. It is the same for every caller, even one that has been removed. */
    public Duration longestRun() {
        return longestRun;
    }

    String idOf(String caller) {
        return storedFor(caller).id();
    }

    /** A caller that has been removed has no limits to fall back on. */
    private Stored storedFor(String caller) {
        Stored stored = byCaller.get(caller);
        if (stored == null) {
            throw new RefusedException(Code.FORBIDDEN, "The caller " + caller + " has been removed.");
        }
        return stored;
    }
}
