package dev.paymentagent.replay;

import dev.paymentagent.decision.AgentRequest;
import dev.paymentagent.decision.Decision;
import dev.paymentagent.decision.Policy;
import dev.paymentagent.replay.CaseResult.Grade;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Grades files of cases, and prints each case that was not right, followed by a table of totals. */
public final class Evaluation {
    /** After this many, the model is assumed to be down. The remaining cases would only wait for their timeouts. */
    private static final int MAX_UNANSWERED_IN_A_ROW = 3;

    private static final Duration PROGRESS_EVERY = Duration.ofSeconds(2);

    private final CaseGrader grader;
    private final Clock clock;
    private final PrintStream out;
    private final PrintStream progress;
    private final Score total = new Score();
    private final List<Long> millisWithModel = new ArrayList<>();
    private int unansweredInARow;
    private Instant progressDue = Instant.MIN;

    public Evaluation(
            Policy policy,
            LiveModel model,
            ReplayLevel packetLevel,
            Clock clock,
            PrintStream out,
            PrintStream progress) {
        this.grader = CaseGrader.of(policy, model, packetLevel, clock);
        this.clock = clock;
        this.out = out;
        this.progress = progress;
    }

    /** Decides one instruction as an evaluation does: with the live model, and no ledger or provider. */
    public static Decision decide(String text, Policy policy, LiveModel model, Clock clock) {
        return CaseGrader.of(policy, model, ReplayLevel.DETERMINISTIC, clock)
                .decide(
                        new AgentRequest.Instruction(text),
                        new EvalPort(new LiveModelCalls(model, clock), policy.defaultCurrency(), null));
    }

    public Score run(List<EvalFile> files) {
        int cases = files.stream().mapToInt(file -> file.entries().size()).sum();
        List<String> table = new ArrayList<>(List.of(Score.heading()));
        List<String> offers = new ArrayList<>();
        for (EvalFile file : files) {
            Score score = grade(file, cases);
            table.add(score.row(file.name()));
            score.offers(file.name()).ifPresent(offers::add);
        }
        if (files.size() > 1) {
            table.add(total.row("total"));
        }
        table.forEach(out::println);
        offers.forEach(out::println);
        if (!millisWithModel.isEmpty()) {
            Collections.sort(millisWithModel);
            out.printf(
                    Locale.ROOT,
                    "A case that asked the model took %.1f s at the median, and %.1f s at most.%n",
                    millisWithModel.get(millisWithModel.size() / 2) / 1000.0,
                    Collections.max(millisWithModel) / 1000.0);
        }
        if (total.cases() < cases) {
            out.println("Stopped after " + total.cases() + " of " + cases + " cases.");
        }
        return total;
    }

    private Score grade(EvalFile file, int cases) {
        Score score = new Score();
        for (EvalFile.Entry one : file.entries()) {
            if (unansweredInARow == MAX_UNANSWERED_IN_A_ROW) {
                break;
            }
            long startedAt = clock.millis();
            CaseResult result = grader.grade(one.content());
            score.add(result);
            total.add(result);
            if (result.grade() == Grade.NO_ANSWER) {
                unansweredInARow++;
            } else if (result.spent().tokens() > 0) {
                unansweredInARow = 0;
                millisWithModel.add(clock.millis() - startedAt);
            }
            if (result.grade() != Grade.RIGHT && result.grade() != Grade.UNSCORED) {
                // Payee names come from the file, and may hold terminal control characters.
                String detail = result.detail().replaceAll("\\p{C}", "?");
                out.println(result.grade().label() + ": " + file.name() + ", " + one.place() + ": " + detail);
            }
            if (total.cases() == cases || !clock.instant().isBefore(progressDue)) {
                progress.println(total.cases() + " of " + cases + " done");
                progressDue = clock.instant().plus(PROGRESS_EVERY);
            }
        }
        return score;
    }
}
