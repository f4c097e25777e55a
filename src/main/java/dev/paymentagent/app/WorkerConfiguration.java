package dev.paymentagent.app;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.paymentagent.admission.RejectionCounter;
import dev.paymentagent.bank.BankFileService;
import dev.paymentagent.batch.BatchNotices;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.database.Transactions;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.processing.ExpiryWorker;
import dev.paymentagent.processing.ScheduledSender;
import dev.paymentagent.reconciliation.ChargeFollower;
import dev.paymentagent.reconciliation.ProviderSweep;
import dev.paymentagent.reconciliation.Reconciler;
import dev.paymentagent.reconciliation.ReconciliationGauges;
import dev.paymentagent.reconciliation.ScheduledComparison;
import dev.paymentagent.run.SharedRuns;
import dev.paymentagent.webhook.OutboxService;
import dev.paymentagent.webhook.WebhookDispatcher;
import dev.paymentagent.worker.Due;
import dev.paymentagent.worker.Poller;
import dev.paymentagent.worker.Worker;
import dev.paymentagent.workflow.WorkflowRunner;
import dev.paymentagent.workflow.WorkflowSettings;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Lists the background work. Commands such as {@code reconcile} have no web server, and run none of it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class WorkerConfiguration {

    @Bean
    Poller poller(
            List<List<Worker>> groups, JdbcClient jdbc, Transactions transactions, Clock clock, AppSettings settings) {
        Poller poller = new Poller(
                groups.stream().flatMap(List::stream).toList(),
                jdbc,
                clock,
                settings.workers().enabled());
        transactions.onNewWork(poller::wake);
        return poller;
    }

    /** These wait while the ledger may lack payments, because they could otherwise call a paid one failed or expired. */
    @Bean
    List<Worker> paymentWorkers(
            RestoreHold hold,
            Reconciler reconciler,
            LedgerSettings ledger,
            ScheduledSender sender,
            ChargeFollower follower,
            ProviderSweep sweep,
            ScheduledComparison comparison,
            WorkflowRunner workflows,
            WorkflowSettings workflowSettings,
            ExpiryWorker expiry,
            BankFileService bankFiles,
            BatchNotices batches) {
        return Stream.of(
                        new Worker(
                                "reconciler",
                                reconciler.due(),
                                ledger.reconciler().concurrency(),
                                reconciler),
                        // Several attempts run at once, so that a slow provider does not lower the pace.
                        new Worker("schedule", ScheduledSender.DUE, 8, sender),
                        // Each charge costs two requests to the provider.
                        Worker.repeating("follow-ups", ChargeFollower.DUE, ofSeconds(1), follower::runOnce),
                        new Worker("sweep", sweep.due(), 1, sweep),
                        new Worker("comparison", comparison.due(), 1, comparison),
                        new Worker("workflows", workflows.due(), workflowSettings.concurrency(), workflows),
                        Worker.repeating("bank files", BankFileService.DUE, ofSeconds(1), bankFiles::runOnce),
                        Worker.repeating("batches", BatchNotices.DUE, ofSeconds(1), batches::runOnce),
                        Worker.repeating("housekeeping", expiry.due(), ofSeconds(1), expiry::runOnce))
                .map(worker -> worker.unless(hold::ledgerMayBeBehind))
                .toList();
    }

    @Bean
    List<Worker> eventWorkers(List<WebhookDispatcher> dispatchers) {
        return dispatchers.stream().map(WebhookDispatcher::worker).toList();
    }

    @Bean
    List<Worker> stateWorkers(
            CircuitRegistry circuits,
            RestoreService restores,
            SharedRuns sharedRuns,
            RejectionCounter rejections,
            ReconciliationGauges gauges,
            OutboxService outbox) {
        return List.of(
                Worker.repeating("circuits", circuits.due(), ofMillis(100), circuits::runOnce),
                Worker.repeating("restore", restores.due(), ofSeconds(1), restores::runOnce),
                Worker.repeating("shared runs", Due.ALWAYS, ofMillis(100), sharedRuns::runOnce),
                Worker.repeating("refusal log", Due.ALWAYS, ofSeconds(1), rejections::runOnce),
                Worker.repeating("gauges", Due.ALWAYS, ofSeconds(5), () -> {
                    gauges.runOnce();
                    outbox.runOnce();
                }));
    }

    /** Start-up waits a moment for the provider's answer, so that the first requests seldom have to. */
    @Bean
    SmartInitializingSingleton restoreCheckAtStart(RestoreService restores) {
        return () -> CompletableFuture.runAsync(restores::runOnce, new SimpleAsyncTaskExecutor("restore-"))
                .completeOnTimeout(null, 5, TimeUnit.SECONDS)
                .join();
    }

    /** Stores what was counted after the worker's last pass. */
    @Bean
    DisposableBean sharedRunFlush(SharedRuns sharedRuns) {
        return sharedRuns::runOnce;
    }
}
