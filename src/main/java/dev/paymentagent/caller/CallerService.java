package dev.paymentagent.caller;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry.Action;
import dev.paymentagent.audit.AuditEntry.SubjectType;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.audit.AuditLog.Change;
import dev.paymentagent.caller.CallerResponse.KeySummary;
import dev.paymentagent.caller.CallerResponse.NewKey;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.Page;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Changes callers. Each change is one transaction with its audit entry, and holds on this replica when it returns. */
@Service
public class CallerService {

    private static final int MOST_PAYEES_LISTED = 20_000;

    private static final int MAX_CALLERS = 5000;
    private static final int MAX_KEYS = 20;

    private final CallerRegistry registry;
    private final CallerRepository repository;
    private final MoneySettings limits;
    private final AuditLog audit;
    private final Transactions transactions;
    private final Ids ids;
    private final Clock clock;
    private final TokenRepository tokens;

    CallerService(
            CallerRegistry registry,
            CallerRepository repository,
            MoneySettings limits,
            AuditLog audit,
            Transactions transactions,
            Ids ids,
            Clock clock,
            TokenRepository tokens) {
        this.registry = registry;
        this.repository = repository;
        this.limits = limits;
        this.audit = audit;
        this.transactions = transactions;
        this.ids = ids;
        this.clock = clock;
        this.tokens = tokens;
    }

    /** Adds or replaces a caller. Its keys and its suspension stay as they are. */
    public void put(Actor admin, String name, CallerDefinition definition, EditCondition condition) {
        Caller caller = definition.toCaller(name);
        requireWholeLimits(caller.powers());
        // The defaults are copied in, so that a later change to the settings cannot raise this caller's limits.
        CallerDefinition complete = definitionOf(caller);
        change(callers -> {
            Optional<Caller> before = callers.named(name).map(CallerService::requireEditable);
            condition.require("caller", before.map(this::definitionOf));
            if (before.isEmpty()) {
                requireUnused(name, callers);
            }
            requireOwnSubjects(caller, callers);
            CallerDefinition earlier = before.map(this::definitionOf).orElse(null);
            if (!complete.equals(earlier)) {
                repository.put(name, complete);
                audit.record(admin, Change.of(SubjectType.CALLER, name, earlier, complete));
            }
        });
    }

    public void delete(Actor admin, String name, EditCondition condition) {
        requireAnother(admin, name, "delete");
        change(callers -> {
            Caller caller = requireEditable(find(callers, name));
            condition.require("caller", Optional.of(definitionOf(caller)));
            callers.keysOf(name)
                    .forEach(key -> audit.record(admin, Change.of(SubjectType.KEY, name, KeySummary.of(key), null)));
            repository.delete(name);
            tokens.deleteAll(name);
            audit.record(admin, Change.of(SubjectType.CALLER, name, definitionOf(caller), null));
        });
    }

    NewKey createKey(Actor admin, String name) {
        String text = Keys.generate(ApiKey.PREFIX);
        ApiKey key = new ApiKey(ids.next("key"), name, Sha256.of(text), clock.instant());
        change(callers -> {
            requireEditable(find(callers, name));
            if (callers.keysOf(name).size() >= MAX_KEYS) {
                throw conflict("A caller can have at most " + MAX_KEYS + " keys. Revoke one first.");
            }
            repository.addKey(key);
            audit.record(admin, Change.of(SubjectType.KEY, name, null, KeySummary.of(key)));
        });
        return new NewKey(key.id(), text, key.createdAt());
    }

    void revokeKey(Actor admin, String name, String id) {
        change(callers -> {
            ApiKey key = callers.keysOf(name).stream()
                    .filter(own -> own.id().equals(id))
                    .findFirst()
                    .orElseThrow(() -> RefusedException.notFound("key"));
            repository.deleteKey(id);
            audit.record(admin, Change.of(SubjectType.KEY, name, KeySummary.of(key), null));
        });
    }

    /** Its tokens end for good. A caller that is already suspended keeps its first suspension. */
    public void suspend(Actor actor, String name) {
        requireAnother(actor, name, "suspend");
        change(callers -> {
            Caller caller = find(callers, name);
            if (caller.suspension() == null) {
                Suspension suspension = new Suspension(actor.name(), requireNonNull(actor.reason()), clock.instant());
                repository.suspend(name, suspension);
                tokens.deleteAll(name);
                audit.record(
                        actor,
                        new Change(
                                SubjectType.CALLER,
                                name,
                                Action.SUSPENDED,
                                Map.of("suspended", false),
                                Map.of("suspended", true)));
            }
        });
    }

    public void reinstate(Actor actor, String name) {
        change(callers -> {
            if (find(callers, name).suspension() != null) {
                repository.reinstate(name);
                audit.record(
                        actor,
                        new Change(
                                SubjectType.CALLER,
                                name,
                                Action.REINSTATED,
                                Map.of("suspended", true),
                                Map.of("suspended", false)));
            }
        });
    }

    /** With no caller, sets the switch for everyone. That leaves each caller's own switch as it is. */
    void switchTool(Actor operator, Tool tool, @Nullable String caller, boolean enabled) {
        change(callers -> {
            repository.switchTool(tool, caller, enabled);
            audit.record(
                    operator,
                    Change.of(
                            SubjectType.TOOL,
                            tool.toolName(),
                            callers.switches().stateOf(tool),
                            repository.switches().stateOf(tool)));
        });
    }

    CallerResponse get(String name, List<String> warnings) {
        CallerSnapshot callers = registry.current();
        return show(find(callers, name), callers, warnings);
    }

    /** A page ends early once its callers name many payees. */
    Page<CallerResponse> list(@Nullable String after, int limit) {
        CallerSnapshot callers = registry.current();
        List<Caller> rest = callers.all().stream()
                .filter(caller -> after == null || caller.name().compareTo(after) > 0)
                .sorted(Comparator.comparing(Caller::name))
                .toList();
        List<CallerResponse> page = new ArrayList<>();
        int payees = 0;
        for (Caller caller : rest) {
            if (page.size() == limit || payees >= MOST_PAYEES_LISTED) {
                return new Page<>(page, page.get(page.size() - 1).name());
            }
            page.add(show(caller, callers, List.of()));
            payees += caller.powers().payees().ids().size();
        }
        return new Page<>(page, null);
    }

    private CallerResponse show(Caller caller, CallerSnapshot callers, List<String> warnings) {
        List<KeySummary> keys =
                callers.keysOf(caller.name()).stream().map(KeySummary::of).toList();
        return new CallerResponse(
                caller.name(),
                caller.source(),
                caller.statusAt(clock.instant()),
                caller.suspension(),
                definitionOf(caller),
                keys,
                warnings);
    }

    private CallerDefinition definitionOf(Caller caller) {
        return CallerDefinition.of(caller, limits.of(caller.name(), caller.powers()));
    }

    private void change(Consumer<CallerSnapshot> work) {
        transactions.run(() -> {
            repository.lock();
            work.accept(registry.current());
            repository.markChanged();
        });
        registry.reloadAfterChange();
    }

    private void requireWholeLimits(Powers powers) {
        powers.limits().forEach((currency, own) -> {
            int decimals = Money.currency(currency).getDefaultFractionDigits();
            if (Stream.of(own.perPayment(), own.perDay(), own.approvalAbove(), own.secondApprovalAbove())
                    .anyMatch(
                            limit -> limit != null && limit.stripTrailingZeros().scale() > decimals)) {
                throw new InvalidInputException("limits." + currency + " can have at most " + decimals + " decimals");
            }
            boolean whole = own.perPayment() != null && own.perDay() != null && own.approvalAbove() != null;
            if (!whole && !limits.byCurrency().containsKey(currency)) {
                throw new InvalidInputException(
                        "limits." + currency
                                + " needs per_payment, per_day and approval_above, because this currency has no default limits");
            }
        });
    }

    /** Payments, keys and totals are stored under a caller's name, so a new caller with an old name would inherit them. */
    private void requireUnused(String name, CallerSnapshot callers) {
        if (callers.all().size() >= MAX_CALLERS) {
            throw conflict("There can be at most " + MAX_CALLERS + " callers.");
        }
        boolean taken = Stream.of(
                        callers.all().stream().map(Caller::name),
                        repository.names().stream(),
                        Stream.of(Caller.LOCAL.name()))
                .flatMap(names -> names)
                .anyMatch(name::equalsIgnoreCase);
        if (taken || repository.hasHistory(name)) {
            throw conflict(
                    "The name " + name
                            + " has been used before, perhaps in another letter case. A name is never given twice, so choose another.");
        }
    }

    private static void requireOwnSubjects(Caller caller, CallerSnapshot callers) {
        caller.subjects().stream()
                .flatMap(subject -> callers.withSubject(subject).stream())
                .filter(owner -> !owner.name().equals(caller.name()))
                .findFirst()
                .ifPresent(owner -> {
                    throw conflict("One of these subjects already belongs to the caller " + owner.name() + ".");
                });
    }

    private static Caller requireEditable(Caller caller) {
        if (caller.source() != Caller.Source.API) {
            throw conflict("The caller " + caller.name()
                    + " was not made through the API, so it can only be suspended or reinstated here.");
        }
        return caller;
    }

    private static void requireAnother(Actor actor, String name, String verb) {
        if (actor.name().equals(name)) {
            throw conflict("A caller cannot " + verb + " itself, because nobody might be left to undo it.");
        }
    }

    private static Caller find(CallerSnapshot callers, String name) {
        return callers.named(name).orElseThrow(() -> RefusedException.notFound("caller"));
    }

    private static RefusedException conflict(String detail) {
        return new RefusedException(ErrorCode.WRONG_STATE, detail);
    }
}
