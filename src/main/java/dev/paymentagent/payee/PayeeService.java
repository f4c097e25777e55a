package dev.paymentagent.payee;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.audit.AuditQuery;
import dev.paymentagent.database.Locks;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.Payee;
import dev.paymentagent.payment.PaymentProvider;
import dev.paymentagent.payment.Rail;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.EditCondition;
import dev.paymentagent.web.Page;
import dev.paymentagent.webhook.EventPublisher;
import java.time.Clock;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Changes the directory. Each change is one transaction with its audit entry, and those entries are the payee's history. */
@Service
public class PayeeService {

    private final PayeeRepository payees;
    private final AuditLog audit;
    private final Locks locks;
    private final Transactions transactions;
    private final Clock clock;
    private final PaymentProvider provider;
    private final PayeeSettings settings;
    private final EventPublisher publisher;

    PayeeService(
            PayeeRepository payees,
            AuditLog audit,
            Locks locks,
            Transactions transactions,
            Clock clock,
            PaymentProvider provider,
            PayeeSettings settings,
            EventPublisher publisher) {
        this.payees = payees;
        this.audit = audit;
        this.locks = locks;
        this.transactions = transactions;
        this.clock = clock;
        this.provider = provider;
        this.settings = settings;
        this.publisher = publisher;
    }

    /** Only a new account starts the cooling-off period again. A new name does not. */
    public PayeeEntry put(Actor operator, String id, PayeeRequest request, EditCondition condition) {
        return transactions.write(() -> {
            Optional<PayeeEntry> before = lock(id);
            condition.require("payee", before.map(PayeeEntry::payee));
            Payee earlier = before.map(PayeeEntry::payee).orElse(null);
            Payee payee = request.applyTo(id, earlier);
            if ((payee.onBehalfOf() != null || payee.applicationFee() != null) && !provider.supportsPayeeTerms()) {
                throw new InvalidInputException(
                        "The provider " + provider.name() + " takes no on_behalf_of and no application_fee.");
            }
            Map<Rail, PayeeEntry.AccountChange> changes = new EnumMap<>(Rail.class);
            before.ifPresent(entry -> changes.putAll(entry.changes()));
            List<Rail> changed = Stream.of(Rail.values())
                    .filter(rail ->
                            !Objects.equals(payee.accountOn(rail), earlier == null ? null : earlier.accountOn(rail)))
                    .toList();
            changed.forEach(rail -> changes.put(rail, new PayeeEntry.AccountChange(clock.instant(), operator.name())));
            changes.keySet().removeIf(rail -> payee.accountOn(rail) == null);
            PayeeEntry saved = new PayeeEntry(payee, changes);
            changed.forEach(rail -> announceAccount(operator, earlier, saved, rail));
            if (!payee.equals(earlier)) {
                payees.put(saved);
                audit.record(operator, AuditLog.Change.of(AuditEntry.SubjectType.PAYEE, payee.id(), earlier, payee));
            }
            return saved;
        });
    }

    public void delete(Actor operator, String id, EditCondition condition) {
        transactions.run(() -> {
            Optional<PayeeEntry> before = lock(id);
            Payee payee =
                    before.orElseThrow(() -> RefusedException.notFound("payee")).payee();
            condition.require("payee", before.map(PayeeEntry::payee));
            payees.delete(id);
            audit.record(operator, AuditLog.Change.of(AuditEntry.SubjectType.PAYEE, id, payee, null));
        });
    }

    Page<AuditEntry> history(String id, @Nullable Integer limit, @Nullable String cursor) {
        Page<AuditEntry> page = audit.page(AuditQuery.about(AuditEntry.SubjectType.PAYEE, id), limit, cursor);
        if (page.data().isEmpty() && cursor == null && payees.find(id).isEmpty()) {
            throw RefusedException.notFound("payee");
        }
        return page;
    }

    /** Ends the cooling-off period. Call it in the transaction that approves a payment to this account. */
    public void noteApproved(Payee payee, Rail rail) {
        lock(payee.id())
                .filter(entry -> Objects.equals(entry.payee().accountOn(rail), payee.accountOn(rail)))
                .ifPresent(entry -> payees.endCoolingOff(payee.id(), rail));
    }

    /** A payee that is deleted and added again with another account has changed its account too. */
    private void announceAccount(Actor operator, @Nullable Payee before, PayeeEntry saved, Rail rail) {
        Payee payee = saved.payee();
        Optional.ofNullable(before)
                .or(() -> whenDeleted(payee.id()))
                .filter(earlier -> payee.accountOn(rail) != null
                        && !Objects.equals(earlier.accountOn(rail), payee.accountOn(rail)))
                .ifPresent(earlier -> {
                    Map<String, @Nullable Object> data = new TreeMap<>();
                    data.put("payee", payee.id());
                    data.put("payee_name", payee.name());
                    data.put("rail", rail);
                    data.put("account", payee.accountOn(rail));
                    data.put("previous_account", earlier.accountOn(rail));
                    data.put("changed_by", operator.name());
                    data.put(
                            "cooling_off_until",
                            saved.coolingOffUntil(settings.period(), clock.instant())
                                    .orElse(null));
                    publisher.publish(EventPublisher.Topic.PAYEE_CHANGED, data);
                });
    }

    private Optional<Payee> whenDeleted(String id) {
        return audit.page(AuditQuery.about(AuditEntry.SubjectType.PAYEE, id), 1, null).data().stream()
                .findFirst()
                .map(AuditEntry::before)
                .map(payee -> Json.MAPPER.treeToValue(payee, Payee.class));
    }

    private Optional<PayeeEntry> lock(String id) {
        locks.exclusive("payee " + id.toLowerCase(Locale.ROOT));
        return payees.entry(id);
    }
}
