package dev.paymentagent.cashier;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.Decider;
import dev.paymentagent.ledger.Key;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Decision;
import dev.paymentagent.run.Journal;
import dev.paymentagent.run.Policy;
import dev.paymentagent.run.Request;
import dev.paymentagent.run.RunEvent;
import dev.paymentagent.run.Task;
import dev.paymentagent.run.Thresholds;
import dev.paymentagent.run.Turn;
import dev.paymentagent.store.Ids;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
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
    private final Ids ids;
    private final Clock clock;

    Runs(
            Repeats repeats,
            Policies policies,
            World world,
            Cashier cashier,
            RunRecorder recorder,
            PaymentTool paymentTool,
            Ids ids,
            Clock clock) {
        this.repeats = repeats;
        this.policies = policies;
        this.world = world;
        this.cashier = cashier;
        this.recorder = recorder;
        this.paymentTool = paymentTool;
        this.ids = ids;
        this.clock = clock;
    }

    public Reply submit(Submission submission) {
        String runId = ids.next("run");
        Key key = submission.origin().key();
        // The key comes before the model, which might choose differently a second time.
        Optional<Reply> earlier = repeats.replyTo(key, runId);
        if (earlier.isPresent()) {
            return earlier.get();
        }
        boolean claims = key != null && decidesSlowly(submission.request());
        if (claims && !repeats.claim(requireNonNull(key), runId, longestRun(submission.request()))) {
            return repeats.replyToLoser(key, runId);
        }
        Decided decided = decide(runId, submission, false, List.of(), 0, clock.instant());
        return cashier.carryOut(decided, claims);
    }

    Run preview(Submission submission) {
        Decided decided = decide(ids.next("run"), submission, true, List.of(), 0, clock.instant());
        return recorder.recordPreview(decided);
    }

    /** Decides a paused run again from where it stopped. The pause lasts until the commit, so a crash loses nothing. */
    Reply resume(Run paused, Task resumption, Budget budget, RunEvent resumed) {
        Submission submission = new Submission(resumption.request(), paused.origin(), budget);
        Decided decided =
                decide(paused.id(), submission, false, resumption.turns(), paused.resumes() + 1, paused.createdAt());
        return cashier.carryOut(decided.after(resumed), false);
    }

    private Decided decide(
            String runId, Submission submission, boolean preview, List<Turn> turns, int resumes, Instant createdAt) {
        Request request = submission.request();
        Task task = new Task(request, policies.idOf(request.caller()), preview, turns, submission.budget());
        Journal journal = new Journal(world.seenBy(request.caller(), runId), clock);
        Decision decision = Decider.decide(task, policies.of(request.caller()), journal);
        return new Decided(runId, submission, decision, journal.events(), resumes, createdAt);
    }

    /** While a model or an agent is being asked, a copy must hear "in progress", not get an answer of its own. */
    private boolean decidesSlowly(Request request) {
        Policy policy = policies.of(request.caller());
        boolean asksModel = request.instruction() != null && !policy.models().isEmpty();
        return (asksModel || policy.riskAgent() != null)
                && paymentTool.snapshot().admitting();
    }

    private Duration longestRun(Request request) {
        return policies.of(request.caller()).thresholds().values().stream()
                .map(Thresholds::maxDuration)
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .plus(CLAIM_MARGIN);
    }
}
