package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.PaymentAgent;
import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.RecordingPort;
import dev.paymentagent.agent.api.RunEvent;
import dev.paymentagent.agent.api.Task;
import dev.paymentagent.agent.core.DecisionEngine;
import dev.paymentagent.agent.language.OrderReader;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.policy.PolicyRegistry;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.IdempotencyKey;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRecorder;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The life of a request, top to bottom: look up its key, decide, and hand the decision to the cashier. */
@Service
public class PaymentService {

    /** Covers the commit that follows deciding. */
    private static final Duration CLAIM_MARGIN = Duration.ofSeconds(15);

    private final IdempotencyService idempotency;
    private final PolicyRegistry policies;
    private final PaymentAgent agent;
    private final PaymentProcessor processor;
    private final RunRecorder recorder;
    private final PaymentTool paymentTool;
    private final AgentConcurrencyLimit concurrencyLimit;
    private final Ids ids;
    private final Clock clock;

    PaymentService(
            IdempotencyService idempotency,
            PolicyRegistry policies,
            PaymentAgent agent,
            PaymentProcessor processor,
            RunRecorder recorder,
            PaymentTool paymentTool,
            AgentConcurrencyLimit concurrencyLimit,
            Ids ids,
            Clock clock) {
        this.idempotency = idempotency;
        this.policies = policies;
        this.agent = agent;
        this.processor = processor;
        this.recorder = recorder;
        this.paymentTool = paymentTool;
        this.concurrencyLimit = concurrencyLimit;
        this.ids = ids;
        this.clock = clock;
    }

    public PaymentResult submit(Submission submission) {
        String runId = ids.next("run");
        IdempotencyKey key = submission.origin().key();
        idempotency.releaseAbandoned();
        // The key comes before the model, which might choose differently a second time.
        Optional<PaymentResult> earlier = idempotency.replyTo(key, runId);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        AgentRequest request = submission.request();
        if (!decidesSlowly(request)) {
            return processor.carryOut(decide(runId, submission, false, null, 0, clock.instant()), false);
        }
        // When the room is full, a copy may have taken the last place and be about to pay.
        return concurrencyLimit
                .admit(asksModel(request), () -> claimAndDecide(runId, submission))
                .orElseGet(() -> AgentConcurrencyLimit.full(key == null ? Charged.NO : Charged.UNKNOWN));
    }

    private PaymentResult claimAndDecide(String runId, Submission submission) {
        IdempotencyKey key = submission.origin().key();
        Duration lease = policies.longestRun().plus(CLAIM_MARGIN);
        if (key != null && !idempotency.claim(key, runId, lease)) {
            return idempotency.replyToLoser(key, runId);
        }
        try {
            return processor.carryOut(decide(runId, submission, false, null, 0, clock.instant()), key != null);
        } catch (RuntimeException failure) {
            if (key != null) {
                idempotency.abandon(key, runId);
            }
            throw failure;
        }
    }

    Run preview(Submission submission) {
        Supplier<Run> preview =
                () -> recorder.recordPreview(decide(ids.next("run"), submission, true, null, 0, clock.instant()));
        if (!waits(submission.request())) {
            return preview.get();
        }
        return concurrencyLimit
                .admit(asksModel(submission.request()), preview)
                .orElseThrow(() -> new RefusedException(ErrorCode.OVERLOADED, AgentConcurrencyLimit.FULL));
    }

    /** Decides a paused run again from where it stopped. The pause lasts until the commit, so a crash loses nothing. */
    public PaymentResult resume(Run paused, Task resumption, Budget budget, RunEvent resumed) {
        Submission submission = new Submission(resumption.request(), paused.origin(), budget);
        Supplier<PaymentResult> carryOn = () -> {
            DecidedRun decided =
                    decide(paused.id(), submission, false, resumption, paused.resumes() + 1, paused.createdAt());
            return processor.carryOut(decided.after(resumed), false);
        };
        return concurrencyLimit
                .admit(true, carryOn)
                .orElseGet(() -> AgentConcurrencyLimit.full(Charged.NO).notFinal());
    }

    private DecidedRun decide(
            String runId,
            Submission submission,
            boolean preview,
            @Nullable Task paused,
            int resumes,
            Instant createdAt) {
        AgentRequest request = submission.request();
        Task task = new Task(
                request,
                policies.idOf(request.caller()),
                preview,
                paused == null ? List.of() : paused.turns(),
                paused == null ? Budget.NONE : paused.spent(),
                submission.budget());
        RecordingPort journal = new RecordingPort(agent.seenBy(request.caller(), runId), clock);
        Decision decision = DecisionEngine.decide(task, policies.of(request.caller()), journal);
        return new DecidedRun(runId, submission, decision, agent.recordOf(journal), resumes, createdAt);
    }

    /** While a model or an agent is being asked, a copy must hear "in progress", not get an answer of its own. */
    private boolean decidesSlowly(AgentRequest request) {
        return waits(request) && (paymentTool.snapshot().admitting() || isQuestion(request));
    }

    /** An open payment circuit turns an order away at once, but a question still goes to the model. */
    private boolean isQuestion(AgentRequest request) {
        return asksModel(request)
                && OrderReader.read(
                                requireNonNull(request.instruction()),
                                policies.of(request.caller()).defaultCurrency())
                        .asksAboutPayments();
    }

    private boolean waits(AgentRequest request) {
        return asksModel(request) || policies.of(request.caller()).riskAgent() != null;
    }

    private boolean asksModel(AgentRequest request) {
        return request.instruction() != null
                && !policies.of(request.caller()).models().isEmpty();
    }
}
