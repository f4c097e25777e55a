package dev.paymentagent.agent;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.caller.Powers;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.stereotype.Component;

/** Gives each caller's policy. A policy is stored before a run is decided under it, so that the run can be replayed. */
@Component
public class PolicyRegistry implements InitializingBean {

    public record Stored(String id, Policy policy) {}

    private record Built(
            Powers powers, Policy policy, @Nullable String id) {}

    private final Map<String, Built> byCaller = new ConcurrentHashMap<>();
    private final PolicyFactory factory;
    private final CallerRegistry callers;
    private final PolicyRepository repository;
    private final Transactions transactions;
    private Duration longestRun = Duration.ZERO;

    PolicyRegistry(
            PolicyFactory factory, CallerRegistry callers, PolicyRepository repository, Transactions transactions) {
        this.factory = factory;
        this.callers = callers;
        this.repository = repository;
        this.transactions = transactions;
    }

    /** Building the policies checks the settings. */
    @Override
    public void afterPropertiesSet() {
        longestRun = factory.defaultPolicy().longestRun();
        for (Caller caller : callers.current().all()) {
            if (caller.source() != Caller.Source.API) {
                stored(caller.name());
            }
        }
    }

    public Policy of(Caller caller) {
        return built(caller).policy();
    }

    public Policy of(String caller) {
        return of(find(caller));
    }

    /** The caller's policy with its id, as one snapshot. Call it outside any transaction. */
    public Stored stored(String caller) {
        Built built = built(find(caller));
        String id = built.id();
        if (id == null) {
            id = transactions.write(() -> repository.add(built.policy()));
            byCaller.replace(caller, built, new Built(built.powers(), built.policy(), id));
        }
        return new Stored(id, built.policy());
    }

    /** The longest that a decision may take. It is the same for every caller. */
    public Duration longestRun() {
        return longestRun;
    }

    /** A caller that has been removed is refused. It does not fall back on the default limits. */
    private Caller find(String name) {
        return callers.named(name)
                .orElseThrow(
                        () -> new RefusedException(ErrorCode.FORBIDDEN, "The caller " + name + " has been removed."));
    }

    private Built built(Caller caller) {
        Built known = byCaller.get(caller.name());
        if (known != null && known.powers().equals(caller.powers())) {
            return known;
        }
        Built fresh = new Built(caller.powers(), factory.policyFor(caller.name(), caller.powers()), null);
        byCaller.put(caller.name(), fresh);
        return fresh;
    }
}
