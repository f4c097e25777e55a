package dev.paymentagent.policy;

import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Each caller's policy, stored at start-up so that the runs decided under it can be replayed. */
@Component
public class PolicyRegistry {

    private record Stored(String id, Policy policy) {}

    private final Map<String, Stored> byCaller = new HashMap<>();
    private final Duration longestRun;

    PolicyRegistry(PolicyFactory factory, CallerRegistry callers, PolicyRepository stored, Transactions transactions) {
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

    public String idOf(String caller) {
        return storedFor(caller).id();
    }

    /** A caller that has been removed has no limits to fall back on. */
    private Stored storedFor(String caller) {
        Stored stored = byCaller.get(caller);
        if (stored == null) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "The caller " + caller + " has been removed.");
        }
        return stored;
    }
}
