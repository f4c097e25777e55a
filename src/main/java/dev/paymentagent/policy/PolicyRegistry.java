package dev.paymentagent.policy;

import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.CallerSettings;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.database.Transactions;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** Holds each caller's policy. The policies are stored at start-up, so that runs decided under them can be replayed. */
@Component
public class PolicyRegistry implements InitializingBean {

    private record Stored(String id, Policy policy) {}

    private final Map<String, Stored> byCaller = new HashMap<>();
    private final PolicyFactory factory;
    private final CallerRegistry callers;
    private final CallerSettings settings;
    private final PolicyRepository repository;
    private final Transactions transactions;

    PolicyRegistry(
            PolicyFactory factory,
            CallerRegistry callers,
            CallerSettings settings,
            PolicyRepository repository,
            Transactions transactions) {
        this.factory = factory;
        this.callers = callers;
        this.settings = settings;
        this.repository = repository;
        this.transactions = transactions;
    }

    @Override
    public void afterPropertiesSet() {
        for (String caller : callers.names()) {
            CallerSettings.Entry own = settings.callers().get(caller);
            Policy policy = factory.policyFor(caller, own == null ? Map.of() : own.limits());
            byCaller.put(caller, new Stored(transactions.write(() -> repository.add(policy)), policy));
        }
    }

    public Policy of(String caller) {
        return stored(caller).policy();
    }

    public String idOf(String caller) {
        return stored(caller).id();
    }

    /** The longest that a decision may take. It is the same for every caller. */
    public Duration longestRun() {
        return byCaller.values().iterator().next().policy().longestRun();
    }

    /** A caller that has been removed is refused. It does not fall back on the default limits. */
    private Stored stored(String caller) {
        Stored stored = byCaller.get(caller);
        if (stored == null) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "The caller " + caller + " has been removed.");
        }
        return stored;
    }
}
