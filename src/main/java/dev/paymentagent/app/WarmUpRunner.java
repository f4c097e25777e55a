package dev.paymentagent.app;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.PolicyFactory;
import dev.paymentagent.circuit.CircuitSnapshot;
import dev.paymentagent.decision.ModelReply;
import dev.paymentagent.decision.Task;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.RunEvent;
import dev.paymentagent.processing.PaymentRequest;
import dev.paymentagent.processing.PaymentResponse;
import dev.paymentagent.replay.Evaluation;
import dev.paymentagent.replay.LiveModel;
import dev.paymentagent.web.RequestReader;
import dev.paymentagent.worker.WarmUp;
import jakarta.validation.Validator;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.stereotype.Component;

/** Runs every {@link WarmUp} before the service takes requests, so that the first payment after a start is not slow. */
@Component
@ConditionalOnWebApplication
class WarmUpRunner implements SmartInitializingSingleton {
    private static final Logger log = LoggerFactory.getLogger(WarmUpRunner.class);

    private final List<WarmUp> warmUps;
    private final PolicyFactory policies;
    private final Validator validator;

    WarmUpRunner(List<WarmUp> warmUps, PolicyFactory policies, Validator validator) {
        this.warmUps = warmUps;
        this.policies = policies;
        this.validator = validator;
    }

    @Override
    public void afterSingletonsInstantiated() {
        Executor threads = new SimpleAsyncTaskExecutor("warm-up-");
        Stream.concat(warmUps.stream(), Stream.<WarmUp>of(this::readOneOrder))
                .map(warmUp -> CompletableFuture.runAsync(warmUp::run, threads).exceptionally(WarmUpRunner::ignore))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void readOneOrder() {
        PaymentRequest request = RequestReader.bind(
                Json.MAPPER.createObjectNode().put("instruction", "Process payment of $50"), PaymentRequest.class);
        validator.validate(request);
        Json.write(Evaluation.decide(
                requireNonNull(request.instruction()),
                policies.defaultPolicy(),
                new LiveModel(List.of(), call -> ModelReply.CIRCUIT_OPEN, policies::priced),
                Clock.systemUTC()));
        Stream.of(PaymentResponse.class, Task.class, RunEvent.class, CircuitSnapshot.class)
                .forEach(Json.MAPPER::writerFor);
    }

    private static @Nullable Void ignore(Throwable failure) {
        log.warn("A warm-up failed, so the first payment may be slow", failure);
        return null;
    }
}
