package dev.paymentagent.benchmark;

import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.Keys;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.ledger.Payments;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.ledger.Terms;
import dev.paymentagent.ledger.Totals;
import dev.paymentagent.ledger.Transitions;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.PaymentStatus;
import dev.paymentagent.payment.Sha256;
import dev.paymentagent.sandbox.JdbcSandboxBooks;
import dev.paymentagent.sandbox.SandboxProvider;
import dev.paymentagent.store.Ids;
import dev.paymentagent.testing.TestDatabases;
import java.math.BigDecimal;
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
    private static final BigDecimal DAILY_LIMIT = new BigDecimal("1000000000");

    private final Clock clock = Clock.systemUTC();
    private final Ids ids = new Ids(clock, new Random());
    private final TestDatabases.Store store;
    private final RunLog runLog;
    private final Keys keys;
    private final Totals totals;
    private final Transitions transitions;
    private final SandboxProvider sandbox;
    private final Terms realTerms;
    private final Run realRun;
    private final List<String> realEvents;

    BareCommits(String serviceUrl, TestDatabases.Store store) {
        this.store = store;
        runLog = new RunLog(store.jdbc(), ids);
        keys = new Keys(store.jdbc());
        totals = new Totals(store.jdbc());
        transitions = new Transitions(store.jdbc());
        sandbox = new SandboxProvider(new JdbcSandboxBooks(store.jdbc(), store.transactions()), clock);

        JdbcClient real = JdbcClient.create(new DriverManagerDataSource(serviceUrl));
        String id = real.sql("select min(id) from payments").query(String.class).single();
        realTerms = new Payments(real).get(id).terms();
        realRun = new RunLog(real, ids).find(realTerms.runId()).orElseThrow();
        realEvents = real.sql("select events from run_events where run_id = ? order by id")
                .param(realRun.id())
                .query(String.class)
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
        Key key = new Key(Sha256.of(runId), realTerms.key().fingerprint());
        Payment payment = Payment.fresh(ids.next("pay"), terms(runId, key), PaymentStatus.PENDING, now, null);
        Run run = new Run(
                runId,
                realRun.origin(),
                "pending",
                payment.id(),
                realRun.goal(),
                realRun.decision(),
                realRun.spent(),
                0,
                now,
                null);
        store.transactions().run(() -> {
            runLog.save(run);
            runLog.append(runId, realEvents.get(0));
            keys.bind(key, runId, now);
            totals.spendWithin(Ours.CALLER, realTerms.money(), Totals.dayOf(now), DAILY_LIMIT);
            transitions.insert(payment, Totals.dayOf(now), new Transitions.Lease(now, now));
        });
        Movement charge = payment.movement();
        String providerId = sandbox.prepare(charge, TIMEOUT).providerId();
        store.transactions().run(() -> transitions.markSent(payment, providerId, now));
        sandbox.confirm(charge.withProviderId(providerId), TIMEOUT);
        store.transactions().run(() -> {
            transitions.settle(payment, PaymentStatus.SUCCEEDED, providerId, null);
            runLog.append(runId, realEvents.get(1));
            runLog.setOutcome(runId, "succeeded");
        });
        return new Charge(payment.id(), realTerms.money().minorUnits());
    }

    private Terms terms(String runId, Key key) {
        return new Terms(
                runId,
                Ours.CALLER,
                PaymentKind.CHARGE,
                realTerms.money(),
                realTerms.payer(),
                null,
                null,
                null,
                null,
                null,
                null,
                null,
                key,
                realTerms.decidedBy());
    }
}
