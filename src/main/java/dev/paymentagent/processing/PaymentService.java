package dev.paymentagent.processing;

import dev.paymentagent.agent.PaymentAgent;
import dev.paymentagent.agent.api.AgentRequest;
import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.ledger.Schedule;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.Entrance;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.Submission;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.RefusedException;
import java.time.Clock;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Takes a request from any entrance. A known key is answered from the ledger. Anything else is decided, then executed. */
@Service
public class PaymentService {

    private final IdempotencyService idempotency;
    private final PaymentAgent agent;
    private final PaymentProcessor processor;
    private final AgentConcurrencyLimit concurrencyLimit;

    private final Ids ids;
    private final OutsideRefunds outsideRefunds;
    private final Clock clock;
    private final RestoreCheck restoreCheck;
    private final RestoreHold hold;

    PaymentService(
            IdempotencyService idempotency,
            PaymentAgent agent,
            PaymentProcessor processor,
            AgentConcurrencyLimit concurrencyLimit,
            Ids ids,
            OutsideRefunds outsideRefunds,
            Clock clock,
            RestoreCheck restoreCheck,
            RestoreHold hold) {
        this.idempotency = idempotency;
        this.agent = agent;
        this.processor = processor;
        this.concurrencyLimit = concurrencyLimit;

        this.ids = ids;
        this.outsideRefunds = outsideRefunds;
        this.clock = clock;
        this.restoreCheck = restoreCheck;
        this.hold = hold;
    }

    public PaymentResult submit(Submission submission) {
        String runId = ids.next("run");
        // The key is looked up first, because the model might choose differently a second time.
        Optional<PaymentResult> earlier = idempotency.earlierResult(submission.key(), runId);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        // A ledger that is behind may not know a key that has paid. A payment that can wait is stored until that is
        // known.
        Optional<ErrorDetail> stopped = restoreCheck
                .objection(ErrorCode.RESTORING)
                .filter(any -> hold.isOn() || !submission.request().mayWait());
        if (stopped.isPresent()) {
            return new PaymentResult.RequestProblem(stopped.get(), Charged.UNKNOWN, false);
        }
        prepare(submission);
        PaymentAgent.Wait wait = agent.waitToDecide(submission.request());
        if (wait == PaymentAgent.Wait.NONE) {
            return processor.execute(agent.decide(runId, submission), RunStore.KeyClaim.NONE);
        }
        // The key is claimed while the agent waits, so that a concurrent request with it is told "in progress".
        return concurrencyLimit
                .run(
                        submission.origin().caller(),
                        wait,
                        () -> idempotency.withClaim(
                                submission.key(),
                                runId,
                                claim -> processor.execute(agent.decide(runId, submission), claim)))
                .orElseGet(() -> overloaded(submission));
    }

    /** Decides the request and stores the run, but moves no money. */
    public Preview preview(Submission submission) {
        prepare(submission);
        return concurrencyLimit
                .run(
                        submission.origin().caller(),
                        agent.waitToRead(submission.request()),
                        () -> processor.preview(agent.preview(ids.next("run"), submission)))
                .orElseThrow(() -> new RefusedException(ErrorCode.OVERLOADED, AgentConcurrencyLimit.FULL));
    }

    /** Carries a paused run on. It stays paused until the new decision is committed, so a crash loses nothing. */
    public PaymentResult resume(Run paused, String approver, Budget more) {
        return concurrencyLimit
                .run(
                        paused.origin().caller(),
                        PaymentAgent.Wait.MODEL,
                        () -> processor.execute(agent.resume(paused, approver, more), RunStore.KeyClaim.NONE))
                .orElseGet(() -> new PaymentResult.RequestProblem(
                        ErrorDetail.of(ErrorCode.OVERLOADED, AgentConcurrencyLimit.FULL), Charged.NO, false));
    }

    /** An answer and a workflow's step had their time checked when they began, and may be late by now. */
    private void prepare(Submission submission) {
        AgentRequest request = submission.request();
        if (!(request.command() instanceof AgentRequest.Reply)
                && submission.origin().entrance() != Entrance.WORKFLOW) {
            Schedule.requireAhead(request.payAt(), clock.instant());
        }
        if (!hold.ledgerMayBeBehind()) {
            outsideRefunds.refreshFor(request);
        }
    }

    /** A concurrent request with the same key may have taken the last place, and be about to pay. */
    private static PaymentResult overloaded(Submission submission) {
        return PaymentResult.RequestProblem.of(
                ErrorCode.OVERLOADED,
                AgentConcurrencyLimit.FULL,
                submission.key() == null ? Charged.NO : Charged.UNKNOWN);
    }
}
