package dev.paymentagent.replay;

import dev.paymentagent.agent.api.Decision;
import dev.paymentagent.agent.api.Policy;
import dev.paymentagent.replay.CaseResult.Grade;
import java.io.PrintStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** Marks files of cases one after another, and prints the findings and a table. */
public final class Evaluation {
    /** After so many in a row the model is taken to be down, and the rest would only wait out their timeouts. */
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
            Policy policy, LiveModel model, Level packetLevel, Clock clock, PrintStream out, PrintStream progress) {
        this.grader = new CaseGrader(policy, model, packetLevel, clock);
        this.clock = clock;
        this.out = out;
        this.progress = progress;
    }

    /** Decides one instruction as an evaluation does: with the live model, and no ledger or provider. */
    public static Decision decide(String text, Policy policy, LiveModel model, Clock clock) {
        return new CaseGrader(policy, model, Level.DETERMINISTIC, clock).decide(text, new LiveAnswers(model, clock));
    }

    public Score run(List<EvalFile> files) {
        int cases = files.stream().mapToInt(file -> file.cases().size()).sum();
        List<String> table = new ArrayList<>(List.of(Score.heading()));
        for (EvalFile file : files) {
            table.add(mark(file, cases).row(file.name()));
        }
        if (files.size() > 1) {
            table.add(total.row("total"));
        }
        table.forEach(out::println);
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

    private Score mark(EvalFile file, int cases) {
        Score score = new Score();
        for (EvalFile.Case one : file.cases()) {
            if (unansweredInARow == MAX_UNANSWERED_IN_A_ROW) {
                break;
            }
            long startedAt = clock.millis();
            CaseResult mark = grader.mark(one);
            score.add(mark);
            total.add(mark);
            if (mark.grade() == Grade.NO_ANSWER) {
                unansweredInARow++;
            } else if (mark.spent().tokens() > 0) {
                unansweredInARow = 0;
                millisWithModel.add(clock.millis() - startedAt);
            }
            if (mark.grade() != Grade.RIGHT && mark.grade() != Grade.UNSCORED) {
                // Payees come from the file, and must not steer the terminal.
                String detail = mark.detail().replaceAll("\\p{C}", "?");
                out.println(mark.grade().label() + ": " + file.name() + ", " + one.place() + ": " + detail);
            }
            if (total.cases() == cases || !clock.instant().isBefore(progressDue)) {
                progress.println(total.cases() + " of " + cases + " done");
                progressDue = clock.instant().plus(PROGRESS_EVERY);
            }
        }
        return score;
    }
}
