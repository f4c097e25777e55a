package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.Decider;
import dev.paymentagent.language.OrderReader;
import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.payment.Charged;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Decision;
import dev.paymentagent.run.Journal;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.run.Request;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Task;
import dev.paymentagent.store.Ids;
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
public class Runs {

    /** Covers the commit that follows deciding. */
    private static final Duration CLAIM_MARGIN = Duration.ofSeconds(15);

    private final Repeats repeats;
    private final Policies policies;
    private final World world;
    private final Cashier cashier;
    private final RunRecorder recorder;
    private final PaymentTool paymentTool;
    private final WaitingRoom waitingRoom;
    private final Ids ids;
    private final Clock clock;

    Runs(
            Repeats repeats,
            Policies policies,
            World world,
            Cashier cashier,
            RunRecorder recorder,
            PaymentTool paymentTool,
            WaitingRoom waitingRoom,
            Ids ids,
            Clock clock) {
        this.repeats = repeats;
        this.policies = policies;
        this.world = world;
        this.cashier = cashier;
        this.recorder = recorder;
        this.paymentTool = paymentTool;
        this.waitingRoom = waitingRoom;
        this.ids = ids;
        this.clock = clock;
    }

    public Reply submit(Submission submission) {
        String runId = ids.next("run");
        Key key = submission.origin().key();
        repeats.releaseAbandoned();
        // The key comes before the model, which might choose differently a second time.
        Optional<Reply> earlier = repeats.replyTo(key, runId);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        Request request = submission.request();
        if (!decidesSlowly(request)) {
            return cashier.carryOut(decide(runId, submission, false, null, 0, clock.instant()), false);
        }
        // When the room is full, a copy may have taken the last place and be about to pay.
        return waitingRoom
                .admit(asksModel(request), () -> claimAndDecide(runId, submission))
                .orElseGet(() -> WaitingRoom.full(key == null ? Charged.NO : Charged.UNKNOWN));
    }

    private Reply claimAndDecide(String runId, Submission submission) {
        Key key = submission.origin().key();
        Duration lease = policies.longestRun().plus(CLAIM_MARGIN);
        if (key != null && !repeats.claim(key, runId, lease)) {
            return repeats.replyToLoser(key, runId);
        }
        try {
            return cashier.carryOut(decide(runId, submission, false, null, 0, clock.instant()), key != null);
        } catch (RuntimeException failure) {
            if (key != null) {
                repeats.abandon(key, runId);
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
        return waitingRoom
                .admit(asksModel(submission.request()), preview)
                .orElseThrow(() -> new RefusedException(Code.OVERLOADED, WaitingRoom.FULL));
    }

    /** Decides a paused run again from where it stopped. The pause lasts until the commit, so a crash loses nothing. */
    Reply resume(Run paused, Task resumption, Budget budget, RunEvent resumed) {
        Submission submission = new Submission(resumption.request(), paused.origin(), budget);
        Supplier<Reply> carryOn = () -> {
            Decided decided =
                    decide(paused.id(), submission, false, resumption, paused.resumes() + 1, paused.createdAt());
            return cashier.carryOut(decided.after(resumed), false);
        };
        return waitingRoom
                .admit(true, carryOn)
                .orElseGet(() -> WaitingRoom.full(Charged.NO).notFinal());
    }

    private Decided decide(
            String runId,
            Submission submission,
            boolean preview,
            @Nullable Task paused,
            int resumes,
            Instant createdAt) {
        Request request = submission.request();
        Task task = new Task(
                request,
                policies.idOf(request.caller()),
                preview,
                paused == null ? List.of() : paused.turns(),
                paused == null ? Budget.NONE : paused.spent(),
                submission.budget());
        Journal journal = new Journal(world.seenBy(request.caller(), runId), clock);
        Decision decision = Decider.decide(task, policies.of(request.caller()), journal);
        return new Decided(runId, submission, decision, world.recordOf(journal), resumes, createdAt);
    }

    /** While a model or an agent is being asked, a copy must hear "in progress", not get an answer of its own. */
    private boolean decidesSlowly(Request request) {
        return waits(request) && (paymentTool.snapshot().admitting() || isQuestion(request));
    }

    /** An open payment circuit turns an order away at once, but a question still goes to the model. */
    private boolean isQuestion(Request request) {
        return asksModel(request)
                && OrderReader.read(
                                requireNonNull(request.instruction()),
                                policies.of(request.caller()).defaultCurrency())
                        .asksAboutPayments();
    }

    private boolean waits(Request request) {
        return asksModel(request) || policies.of(request.caller()).riskAgent() != null;
    }

    private boolean asksModel(Request request) {
        return request.instruction() != null
                && !policies.of(request.caller()).models().isEmpty();
    }
}
