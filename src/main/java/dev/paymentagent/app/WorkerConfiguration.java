package dev.paymentagent.app;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.circuit.CircuitRegistry;
import dev.paymentagent.incident.RestoreService;
import dev.paymentagent.ledger.LedgerSettings;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.processing.ScheduledSender;
import dev.paymentagent.processing.approval.ExpiryWorker;
import dev.paymentagent.processing.reconciliation.ChargeFollower;
import dev.paymentagent.processing.reconciliation.ProviderSweep;
import dev.paymentagent.processing.reconciliation.Reconciler;
import dev.paymentagent.processing.reconciliation.ReconciliationGauges;
import dev.paymentagent.processing.reconciliation.ScheduledComparison;
import dev.paymentagent.run.SharedRuns;
import dev.paymentagent.support.WarmUp;
import dev.paymentagent.support.metrics.RejectionCounter;
import dev.paymentagent.webhook.OutboxService;
import dev.paymentagent.webhook.WebhookDispatcher;
import dev.paymentagent.workflow.WorkflowRunner;
import dev.paymentagent.workflow.WorkflowSettings;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SimpleAsyncTaskExecutor;

/** Lists the background work. Commands such as {@code reconcile} have no web server, and run none of it. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication
class WorkerConfiguration {

    @Bean
    Worker circuitWorker(CircuitRegistry circuits) {
        return new Worker("circuits", ofMillis(250), circuits::runOnce);
    }

    @Bean
    Worker callerWorker(CallerRegistry callers) {
        return new Worker("callers", ofMillis(500), callers::current);
    }

    @Bean
    Worker restoreWorker(RestoreService restores) {
        return new Worker("restore", ofSeconds(1), restores::runOnce);
    }

    /** Start-up waits a moment for the provider's answer, so that the first requests seldom have to. */
    @Bean
    WarmUp restoreCheckAtStart(RestoreService restores) {
        return () -> CompletableFuture.runAsync(restores::runOnce, new SimpleAsyncTaskExecutor("restore-"))
                .completeOnTimeout(null, 5, TimeUnit.SECONDS)
                .join();
    }

    @Bean
    Worker reconcilerWorker(Reconciler reconciler, LedgerSettings settings, RestoreHold hold) {
        return new Worker(
                "reconciler",
                ofMillis(250),
                settings.reconciler().concurrency(),
                unlessBehind(hold, reconciler::runOnce));
    }

    /** Several attempts run at once, so that a slow provider does not lower the pace. */
    @Bean
    Worker scheduleWorker(ScheduledSender sender) {
        return new Worker("schedule", ofMillis(100), 8, sender::runOnce);
    }

    @Bean
    Worker followUpWorker(ChargeFollower follower, RestoreHold hold) {
        return new Worker("follow-ups", ofSeconds(1), unlessBehind(hold, follower::runOnce));
    }

    @Bean
    Worker sweepWorker(ProviderSweep sweep, RestoreHold hold) {
        return new Worker("sweep", ofSeconds(1), unlessBehind(hold, sweep::runOnce));
    }

    @Bean
    Worker comparisonWorker(ScheduledComparison comparison, RestoreHold hold) {
        return new Worker("comparison", ofSeconds(1), unlessBehind(hold, comparison::runOnce));
    }

    @Bean
    Worker sharedRunWorker(SharedRuns sharedRuns) {
        return new Worker("shared runs", ofMillis(100), sharedRuns::runOnce);
    }

    /** Stores what was counted after the worker's last pass. */
    @Bean
    DisposableBean sharedRunFlush(SharedRuns sharedRuns) {
        return sharedRuns::runOnce;
    }

    @Bean
    Worker webhookWorker(Optional<WebhookDispatcher> dispatcher) {
        return new Worker(
                "events",
                ofMillis(250),
                dispatcher.isPresent() ? 32 : 1,
                () -> dispatcher.ifPresent(WebhookDispatcher::runOnce));
    }

    @Bean
    Worker slackWorker(@Qualifier("slackDispatcher") Optional<WebhookDispatcher> dispatcher) {
        return new Worker(
                "slack",
                ofSeconds(1),
                dispatcher.isPresent() ? 4 : 1,
                () -> dispatcher.ifPresent(WebhookDispatcher::runOnce));
    }

    @Bean
    Worker gaugeWorker(ReconciliationGauges gauges) {
        return new Worker("gauges", ofSeconds(1), gauges::runOnce);
    }

    @Bean
    Worker rejectionLogWorker(RejectionCounter rejections) {
        return new Worker("refusal log", ofSeconds(1), rejections::runOnce);
    }

    @Bean
    Worker workflowWorker(WorkflowRunner runner, WorkflowSettings settings, RestoreHold hold) {
        return new Worker("workflows", ofMillis(100), settings.concurrency(), unlessBehind(hold, runner::runOnce));
    }

    @Bean
    Worker housekeepingWorker(ExpiryWorker expiry, RestoreHold hold) {
        return new Worker("housekeeping", ofSeconds(1), unlessBehind(hold, expiry::runOnce));
    }

    @Bean
    Worker outboxGaugeWorker(OutboxService outbox) {
        return new Worker("outbox gauges", ofSeconds(5), outbox::runOnce);
    }

    /** A worker that read a ledger which lacks payments could call a paid one failed or expired. */
    private static Runnable unlessBehind(RestoreHold hold, Runnable pass) {
        return () -> {
            if (!hold.ledgerMayBeBehind()) {
                pass.run();
            }
        };
    }
}
