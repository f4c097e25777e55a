package dev.paymentagent.cli;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.replay.ReplayLevel;
import dev.paymentagent.replay.Score;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;

/**
 * The options of {@code eval}.
 *
 * @param minRight the least share of the scored cases that must be right, in percent
 */
record EvalOptions(List<String> files, boolean starter, BigDecimal minRight, ReplayLevel level, List<String> settings) {
    private static final BigDecimal ALL = BigDecimal.valueOf(100);

    static EvalOptions of(List<String> args) {
        Arguments given = Arguments.parse("eval", args, Set.of("--starter"), Set.of("--min-right", "--level"));
        EvalOptions options = new EvalOptions(
                given.operands(),
                given.has("--starter"),
                percentage(given.value("--min-right").orElse("0%")),
                level(given.value("--level").orElse("deterministic")),
                given.settings());
        if (options.files.isEmpty() && !options.starter) {
            throw new InvalidInputException("eval needs a file, or --starter.");
        }
        return options;
    }

    boolean tooFewRight(Score score) {
        BigDecimal needed = minRight.multiply(BigDecimal.valueOf(score.scored()));
        return ALL.multiply(BigDecimal.valueOf(score.right())).compareTo(needed) < 0
                || (score.scored() == 0 && minRight.signum() > 0);
    }

    /** The % sign is required, because 90 could mean a count and 0.9 a fraction. */
    private static BigDecimal percentage(String text) {
        if (!text.matches("(100|\\d{1,2}(\\.\\d{1,4})?)%")) {
            throw new InvalidInputException("--min-right must be a percentage such as 90%.");
        }
        return new BigDecimal(text.replace("%", ""));
    }

    private static ReplayLevel level(String word) {
        if (!word.matches("(?i)deterministic|full")) {
            throw new InvalidInputException("--level must be deterministic or full.");
        }
        return EnumNames.parse(ReplayLevel.class, "--level", word);
    }
}
