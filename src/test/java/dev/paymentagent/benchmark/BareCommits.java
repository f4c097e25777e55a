package dev.paymentagent.benchmark;

import dev.paymentagent.ledger.IdempotencyKeyRepository;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.PaymentRepository;
import dev.paymentagent.ledger.PaymentRows;
import dev.paymentagent.ledger.PaymentUpdates;
import dev.paymentagent.payment.IdempotencyKey;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Origin;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.provider.sandbox.JdbcSandboxBooks;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.StoredEvents;
import dev.paymentagent.testing.TestDatabases;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * The five commits of a sandbox payment with no service around them: no HTTP, no deciding, no reading back, and events
 * that are already JSON. The pool, the group commit and the SQL are the service's own, and the rows copy a real payment.
 */
final class BareCommits {

    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    private final Clock clock = Clock.systemUTC();
    private final Ids ids = new Ids(clock, new Random());
    private final TestDatabases.Store store;
    private final RunRepository runs;
    private final IdempotencyKeyRepository keys;

    private final PaymentUpdates updates;
    private final SandboxProvider sandbox;
    private final PaymentTerms realTerms;
    private final Run realRun;
    private final List<StoredEvents> realEvents;

    BareCommits(String serviceUrl, TestDatabases.Store store) {
        this.store = store;
        runs = new RunRepository(store.jdbc(), ids);
        keys = new IdempotencyKeyRepository(store.jdbc());

        updates = new PaymentUpdates(store.jdbc());
        sandbox = new SandboxProvider(new JdbcSandboxBooks(store.jdbc(), store.transactions()), clock);

        JdbcClient real = JdbcClient.create(new DriverManagerDataSource(serviceUrl));
        String id = real.sql("select min(id) from payments").query(String.class).single();
        realTerms = new PaymentRepository(real).get(id).terms();
        realRun = new RunRepository(real, ids).find(realTerms.runId()).orElseThrow();
        realEvents = real.sql("select * from run_events where run_id = ? order by id")
                .param(realRun.id())
                .query((row, n) -> StoredEvents.in(row))
                .list();
    }

    Sample run(Load load) throws Exception {
        Audit audit = new Audit(store.database().url());
        Queue<Charge> paid = new ConcurrentLinkedQueue<>();
        Sample sample = load.run(ProcessHandle.current(), () -> () -> paid.add(pay()));
        audit.requireLedgerToHold(paid);
        Charge.requireSame("The bare commits and the sandbox", paid, audit.sandboxCharges());
        return sample;
    }

    private Charge pay() {
        Instant now = clock.instant();
        String runId = ids.next("run");
        IdempotencyKey key =
                new IdempotencyKey(Sha256.of(runId), realTerms.source().key().fingerprint());
        String id = ids.next("pay");
        Run run = new Run(
                runId,
                realRun.origin(),
                RunOutcome.PENDING,
                id,
                realRun.goal(),
                realRun.decision(),
                realRun.spent(),
                0,
                now,
                null);
        Payment payment = store.transactions().write(() -> {
            runs.save(run, null);
            runs.append(runId, realEvents.get(0));
            keys.bind(key, runId, now);
            store.jdbc().sql("""
                    insert into budget_usage values ('per_day charge USD', '', 'shop', 0, 5000, 0)
                    on conflict (usage_id, spender, holder, period_start) do update set amount_minor = budget_usage.amount_minor + 5000""").update();
            return updates.insert(PaymentRows.of(id, terms(runId, key), PaymentStatus.PENDING, now)
                    .with("attempt_until", now)
                    .with("next_check_at", now));
        });
        Movement charge = payment.movement();
        String providerId = sandbox.prepare(charge, TIMEOUT).providerId();
        store.transactions().run(() -> updates.markSent(payment, providerId, now));
        sandbox.confirm(charge.withProviderId(providerId), TIMEOUT);
        store.transactions().run(() -> {
            updates.settle(payment, PaymentStatus.SUCCEEDED, providerId, null, now);
            runs.append(runId, realEvents.get(1));
            runs.setOutcome(runId, RunOutcome.SUCCEEDED);
        });
        return new Charge(payment.id(), realTerms.money().minorUnits());
    }

    private PaymentTerms terms(String runId, IdempotencyKey key) {
        return new PaymentTerms(
                runId,
                ServiceUnderTest.CALLER,
                PaymentKind.CHARGE,
                realTerms.money(),
                realTerms.payer(),
                realTerms.recipient(),
                null,
                realTerms.labels(),
                new PaymentTerms.Source(key, realTerms.source().decidedBy(), Origin.SERVICE));
    }
}
