package dev.paymentagent.caller;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.SettingException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Keeps the callers in memory, so that a request is authenticated without the database. They are read again when any replica has
 * changed one. With none in the settings there is also a local caller, which only the sandbox accepts.
 */
@Component
public class CallerRegistry implements InitializingBean {

    private static final Logger log = LoggerFactory.getLogger(CallerRegistry.class);

    /** A request checks for changes once the last check is this old. */
    private static final Duration MAX_AGE = Duration.ofMillis(1500);

    /** While the database is down, requests do not each wait for it. No change can be made then, and nothing can be paid. */
    private static final Duration RETRY_AFTER = Duration.ofSeconds(10);

    private final CallerSettings settings;
    private final SsoSettings sso;
    private final CallerRepository repository;
    private final PaymentProvider provider;
    private final Clock clock;
    private final AtomicReference<CallerSnapshot> snapshot = new AtomicReference<>(
            CallerSnapshot.of("", List.of(), Map.of(), List.of(), Map.of(), new ToolSwitches(Map.of())));
    private volatile Instant checkAt = Instant.MIN;

    public CallerRegistry(
            CallerSettings settings,
            SsoSettings sso,
            CallerRepository repository,
            PaymentProvider provider,
            Clock clock) {
        this.settings = settings;
        this.sso = sso;
        this.repository = repository;
        this.provider = provider;
        this.clock = clock;
    }

    @Override
    public void afterPropertiesSet() {
        SettingException.require(
                configured() || provider.simulated(),
                "A real provider needs callers. Set payments.callers.<name>.key-sha256 to the SHA-256 of a key,"
                        + " and payments.callers.<name>.roles.");
        for (String name : repository.names()) {
            SettingException.require(
                    !settings.callers().containsKey(name),
                    "payments.callers." + name
                            + " has the name of a caller that was made through the API. Choose another name.");
        }
        CallerSnapshot callers = current();
        for (Caller caller : callers.all()) {
            caller.payerWarning()
                    .filter(any -> !PaymentProvider.NONE.equals(provider.name()))
                    .ifPresent(log::warn);
            for (String subject : caller.subjects()) {
                String owner = callers.withSubject(subject).orElseThrow().name();
                SettingException.require(
                        owner.equals(caller.name()),
                        "payments.callers." + owner + ".subjects has a subject that belongs to the caller "
                                + caller.name() + ".");
            }
        }
    }

    /** Whether the settings name anyone. If they do not, there is a local caller. */
    public boolean configured() {
        return !settings.callers().isEmpty() || !sso.groups().isEmpty();
    }

    /** The callers as they were at most 1.5 seconds ago, unless the database is down. */
    public CallerSnapshot recent() {
        if (!clock.instant().isBefore(checkAt)) {
            try {
                return current();
            } catch (DataAccessException | TransactionException down) {
                checkAt = clock.instant().plus(RETRY_AFTER);
            }
        }
        return requireNonNull(snapshot.get());
    }

    /** The callers as the database has them now. Unless one has changed, this is a single small query. */
    public CallerSnapshot current() {
        while (true) {
            Instant started = clock.instant();
            CallerSnapshot known = requireNonNull(snapshot.get());
            String version = repository.version();
            CallerSnapshot loaded = version.equals(known.version()) ? known : load(version);
            // If another thread has replaced the snapshot meanwhile, ours may be the older one.
            if (snapshot.compareAndSet(known, loaded)) {
                checkAt = started.plus(MAX_AGE);
                return loaded;
            }
        }
    }

    /** The change is already committed, so if it cannot be read back now, the next request tries. */
    void reloadAfterChange() {
        try {
            current();
        } catch (DataAccessException | TransactionException down) {
            checkAt = Instant.MIN;
        }
    }

    public Optional<Caller> named(String name) {
        return recent().named(name);
    }

    /** The name of every caller that may have made a payment, including those that were deleted through the API. */
    public Set<String> knownNames() {
        return Stream.concat(current().all().stream().map(Caller::name), repository.names().stream())
                .collect(Collectors.toSet());
    }

    private CallerSnapshot load(String version) {
        List<Caller> callers = new ArrayList<>(configured() ? settings.toCallers() : List.of(Caller.LOCAL));
        callers.addAll(repository.callers());
        Map<String, String> links = repository.objectIdsBySubject();
        callers.replaceAll(caller -> caller.signedIn(
                caller.subjects().stream()
                        .flatMap(subject -> Stream.ofNullable(links.get(subject)))
                        .toList(),
                Set.of()));
        return CallerSnapshot.of(
                version,
                callers,
                settings.namesByKeyHash(),
                repository.keys(),
                repository.suspensions(),
                repository.switches());
    }
}
