package dev.paymentagent.cli;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.replay.Level;
import dev.paymentagent.replay.Score;
import dev.paymentagent.support.EnumNames;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/**
 * The words after {@code eval}.
 *
 * @param minRight the least share of the scored cases that must be right, in percent
 */
record EvalOptions(List<String> files, boolean starter, BigDecimal minRight, Level level, List<String> settings) {
    private static final BigDecimal ALL = BigDecimal.valueOf(100);

    static EvalOptions of(List<String> args) {
        List<String> files = new ArrayList<>();
        List<String> settings = new ArrayList<>();
        BigDecimal minRight = BigDecimal.ZERO;
        Level level = Level.DETERMINISTIC;
        for (Iterator<String> words = args.iterator(); words.hasNext(); ) {
            String word = words.next();
            String[] parts = word.split("=", 2);
            Supplier<String> value = () -> parts.length > 1 ? parts[1] : words.hasNext() ? words.next() : "";
            if (parts[0].equals("--min-right")) {
                minRight = percentage(value.get());
            } else if (parts[0].equals("--level")) {
                level = level(value.get());
            } else if (!word.startsWith("-")) {
                files.add(word);
            } else if (!word.equals("--starter")) {
                settings.add(Commands.setting("eval", word));
            }
        }
        boolean starter = args.contains("--starter");
        if (files.isEmpty() && !starter) {
            throw new InvalidInputException("eval needs a file, or --starter.");
        }
        return new EvalOptions(files, starter, minRight, level, settings);
    }

    boolean tooFewRight(Score score) {
        BigDecimal needed = minRight.multiply(BigDecimal.valueOf(score.scored()));
        return ALL.multiply(BigDecimal.valueOf(score.right())).compareTo(needed) < 0
                || (score.scored() == 0 && minRight.signum() > 0);
    }

    /** The sign is required, since a bare 90 could be a count and 0.9 a share. */
    private static BigDecimal percentage(String text) {
        if (!text.matches("(100|\\d{1,2}(\\.\\d{1,4})?)%")) {
            throw new InvalidInputException("--min-right must be a percentage such as 90%.");
        }
        return new BigDecimal(text.replace("%", ""));
    }

    private static Level level(String word) {
        if (!word.matches("(?i)deterministic|full")) {
            throw new InvalidInputException("--level must be deterministic or full.");
        }
        return EnumNames.parse(Level.class, "--level", word);
    }
}
