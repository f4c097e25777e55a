package dev.paymentagent.replay;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.decision.ModelBudget;
import dev.paymentagent.replay.CaseResult.Grade;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The grades of a file, or of all files, added up. */
public final class Score {
    private final Map<Grade, Integer> counts = new EnumMap<>(Grade.class);
    private ModelBudget spent = ModelBudget.NONE;
    private int offered;
    private int offeredFirst;

    void add(CaseResult result) {
        counts.merge(result.grade(), 1, Integer::sum);
        spent = spent.plus(result.spent());
        offered += result.offeredAt() > 0 ? 1 : 0;
        offeredFirst += result.offeredAt() == 1 ? 1 : 0;
    }

    /** Empty if no case was asked about. */
    Optional<String> offers(String name) {
        return Optional.of("Of the " + count(Grade.ASKED) + " asked in " + name + ", the right order was a choice in "
                        + offered + ", and the first in " + offeredFirst + ".")
                .filter(any -> count(Grade.ASKED) > 0);
    }

    public int right() {
        return count(Grade.RIGHT);
    }

    public int scored() {
        return right() + count(Grade.ASKED) + regressions();
    }

    public int regressions() {
        return Arrays.stream(Grade.values())
                .filter(Grade::isRegression)
                .mapToInt(this::count)
                .sum();
    }

    public int unanswered() {
        return count(Grade.NO_ANSWER);
    }

    int cases() {
        return counts.values().stream().mapToInt(Integer::intValue).sum();
    }

    static String heading() {
        return row(
                Stream.concat(Arrays.stream(Grade.values()).map(Grade::label), Stream.of("tokens", "cost-usd")),
                "file");
    }

    String row(String name) {
        return row(
                Stream.concat(
                        Arrays.stream(Grade.values()).map(this::count),
                        Stream.of(spent.tokens(), spent.costUsd().setScale(4, RoundingMode.UP))),
                name);
    }

    private static String row(Stream<?> cells, String name) {
        return cells.map("%11s"::formatted).collect(joining(" ")) + "  " + name;
    }

    private int count(Grade grade) {
        return counts.getOrDefault(grade, 0);
    }
}
