package dev.paymentagent.webhook;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.audit.AuditEntry;
import dev.paymentagent.audit.AuditLog;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.json.EnumNames;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToLongFunction;

/** Shows an operator what has not been delivered, and sends it again. */
public class OutboxService {
    private final List<Outbox> outboxes;
    private final Transactions transactions;
    private final AuditLog audit;
    private final Map<Outbox.Channel, Outbox.Backlog> lastRead = new ConcurrentHashMap<>();

    OutboxService(List<Outbox> outboxes, Transactions transactions, AuditLog audit, MeterRegistry meters, Clock clock) {
        this.outboxes = outboxes;
        this.transactions = transactions;
        this.audit = audit;
        gauge("payments.outbox.waiting", meters, Outbox.Backlog::waiting);
        gauge("payments.outbox.abandoned", meters, Outbox.Backlog::abandoned);
        gauge(
                "payments.outbox.oldest.age.seconds",
                meters,
                backlog -> backlog.oldestAt() == null
                        ? 0
                        : Duration.between(backlog.oldestAt(), clock.instant()).toSeconds());
    }

    /** Reads the database for the gauges, so that a scrape never waits for it. */
    public void runOnce() {
        backlogs().forEach(backlog -> lastRead.put(backlog.channel(), backlog));
    }

    List<Outbox.Backlog> backlogs() {
        return outboxes.stream().map(Outbox::backlog).toList();
    }

    void resend(Actor operator) {
        transactions.run(() -> outboxes.forEach(outbox -> {
            Outbox.Backlog before = outbox.backlog();
            outbox.resend();
            transactions.announceWork();
            audit.record(
                    operator,
                    new AuditLog.Change(
                            AuditEntry.SubjectType.OUTBOX,
                            outbox.channel(),
                            AuditEntry.Action.RESENT,
                            before,
                            outbox.backlog()));
        }));
    }

    private void gauge(String name, MeterRegistry meters, ToLongFunction<Outbox.Backlog> value) {
        for (Outbox.Channel channel : Outbox.Channel.values()) {
            Gauge.builder(
                            name,
                            () -> Optional.ofNullable(lastRead.get(channel))
                                    .map(value::applyAsLong)
                                    .orElse(0L))
                    .tag("channel", EnumNames.of(channel))
                    .register(meters);
        }
    }
}
