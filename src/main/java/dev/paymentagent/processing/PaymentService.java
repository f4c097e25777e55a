package dev.paymentagent.processing;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.PaymentAgent;
import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.run.DecidedRun;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import java.time.Clock;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Takes a request from any entrance. A known key is answered from the ledger. Anything else is decided, then executed. */
@Service
public class PaymentService {

    private final IdempotencyService idempotency;
    private final PaymentAgent agent;
    private final PaymentProcessor processor;

    private final Ids ids;
    private final OutsideRefunds outsideRefunds;
    private final Clock clock;
    private final RestoreCheck restoreCheck;
    private final RestoreHold hold;
    private final CustomerService customers;

    PaymentService(
            IdempotencyService idempotency,
            PaymentAgent agent,
            PaymentProcessor processor,
            Ids ids,
            OutsideRefunds outsideRefunds,
            Clock clock,
            RestoreCheck restoreCheck,
            RestoreHold hold,
            CustomerService customers) {
        this.idempotency = idempotency;
        this.agent = agent;
        this.processor = processor;

        this.ids = ids;
        this.outsideRefunds = outsideRefunds;
        this.clock = clock;
        this.restoreCheck = restoreCheck;
        this.hold = hold;
        this.customers = customers;
    }

    public PaymentResult submit(Submission submission) {
        String runId = ids.next("run");
        // The key is looked up first, because the model might choose differently a second time.
        Optional<PaymentResult> earlier = idempotency.earlierResult(submission.key(), runId);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        // A ledger that is behind may not know a key that has paid. Only a payment that can wait is stored meanwhile.
        Optional<PaymentResult> unknown = restoreCheck.unknownResult();
        if (unknown.isPresent() && (hold.isOn() || !submission.request().mayWait())) {
            return unknown.get();
        }
        if (unknown.isEmpty() || submission.key() == null) {
            return decideAndExecute(submission, runId);
        }
        // A refusal would tell the client that its key has not paid, which is not known yet.
        try {
            PaymentResult result = decideAndExecute(submission, runId);
            return result.isFinal() && result.charged() == Charged.NO ? unknown.get() : result;
        } catch (InvalidInputException | RefusedException refusal) {
            return unknown.get();
        }
    }

    /** Decides the request and stores the run, but moves no money. */
    public Preview preview(Submission submission) {
        return processor.preview(agent.preview(ids.next("run"), prepared(submission)));
    }

    /** Decides the request as a preview does, and stores nothing. */
    public Outcome dryRun(Submission submission) {
        return processor.dryRun(agent.preview(ids.next("run"), prepared(submission)));
    }

    /** Carries a paused run on. It stays paused until the new decision is committed, so a crash loses nothing. */
    public PaymentResult resume(Run paused, String approver, ModelBudget more) {
        try {
            return processor.execute(agent.resume(paused, approver, more), false);
        } catch (RefusedException refused) {
            if (!refused.code().retryable()) {
                throw refused;
            }
            return new PaymentResult.RequestProblem(
                    ErrorDetail.of(refused.code(), requireNonNull(refused.getMessage())), Charged.NO, false);
        }
    }

    private PaymentResult decideAndExecute(Submission submission, String runId) {
        IdempotencyService.Claim claim = idempotency.claimOf(submission.key(), runId);
        try {
            // The key is claimed while the agent waits, so that a concurrent request with it is told "in progress".
            DecidedRun decided = agent.decide(runId, prepared(submission), claim::take);
            return processor.execute(decided, claim.isHeld());
        } catch (RuntimeException failure) {
            claim.abandon();
            return interrupted(submission, runId, failure);
        }
    }

    /** An answer, a workflow's step and a batch's row had their time checked when they began, and may be late by now. */
    private Submission prepared(Submission submission) {
        AgentRequest request = submission.request();
        if (!(request.command() instanceof AgentRequest.Reply)
                && submission.origin().parentId() == null) {
            Schedule.requireAhead(request.payAt(), clock.instant());
        }
        if (!hold.ledgerMayBeBehind()) {
            outsideRefunds.refreshFor(request);
        }
        return submission.of(customers.resolve(request));
    }

    /** A concurrent request with the same key may have taken the key or the last permit, and be about to pay. */
    private PaymentResult interrupted(Submission submission, String runId, RuntimeException failure) {
        ErrorCode code = RefusedException.codeOf(failure);
        if (code == ErrorCode.IN_PROGRESS) {
            // The other run may have released the key since. The caller should then try again.
            return idempotency.resultOfOtherRun(submission.key(), runId).orElseGet(IdempotencyService::inProgress);
        }
        if (code == ErrorCode.OVERLOADED) {
            return PaymentResult.RequestProblem.of(
                    code,
                    requireNonNull(failure.getMessage()),
                    submission.key() == null ? Charged.NO : Charged.UNKNOWN);
        }
        if (code == ErrorCode.CIRCUIT_OPEN || code == ErrorCode.PROVIDER_UNAVAILABLE) {
            return idempotency
                    .resultOfOtherRun(submission.key(), runId)
                    .orElseGet(() ->
                            PaymentResult.RequestProblem.of(failure, requireNonNull(failure.getMessage()), Charged.NO));
        }
        throw failure;
    }
}
