package dev.paymentagent.document;

import dev.paymentagent.decision.Candidate;
import dev.paymentagent.document.PrintedAmounts.Printed;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ranks a document's amounts by how likely each is to be the amount due: by its label, its arithmetic and its size. */
final class AmountRanking {

    private static final int MAX_CANDIDATES = 5;

    /** Arithmetic is tried among the last amounts only, which is where totals stand. */
    private static final int MAX_COMPARED = 200;

    private static final int FOR_BEING_A_SUM = 20;
    private static final int FOR_BEING_WHAT_IS_LEFT = 45;
    private static final int FOR_BEING_DUE_LAST = 60;
    private static final int FOR_BEING_LARGEST = 18;
    private static final int FOR_EACH_REPEAT = 4;
    private static final int MAX_REPEATS = 3;

    private final List<Printed> last;
    private final Set<BigDecimal> values;
    private final BigDecimal largest;

    /** Deposits and withholdings are taken off as a page goes on, so the last amount that is called due is the one. */
    private final @Nullable BigDecimal dueLast;

    private AmountRanking(List<Printed> all) {
        dueLast = all.stream()
                .filter(one -> one.label() == AmountLabel.DUE)
                .map(Printed::value)
                .reduce((earlier, later) -> later)
                .orElse(null);
        last = all.subList(Math.max(0, all.size() - MAX_COMPARED), all.size());
        values = last.stream().map(Printed::value).collect(Collectors.toSet());
        largest = all.stream()
                .filter(one -> one.label().score >= 0)
                .map(Printed::value)
                .reduce(BigDecimal.ONE, BigDecimal::max);
    }

    static List<Candidate> best(List<Printed> all) {
        AmountRanking ranking = new AmountRanking(all);
        Map<List<@Nullable Object>, List<Printed>> byAmount = all.stream()
                .filter(one -> one.value().signum() > 0
                        || one.label() == AmountLabel.DUE
                        || (one.value().signum() < 0 && one.label().isTotal()))
                .collect(Collectors.groupingBy(
                        one -> Arrays.asList(one.value(), one.currency()), LinkedHashMap::new, Collectors.toList()));
        List<Map.Entry<Printed, Double>> scored = new ArrayList<>();
        for (List<Printed> same : byAmount.values()) {
            Printed best = Collections.max(same, Comparator.comparingInt(one -> one.label().score));
            // Of two that score the same, the later is likelier, as a total after rounding is.
            scored.add(0, Map.entry(best, ranking.score(best, same.size())));
        }
        return scored.stream()
                .sorted(Map.Entry.<Printed, Double>comparingByValue().reversed())
                .limit(MAX_CANDIDATES)
                .map(Map.Entry::getKey)
                .map(one -> new Candidate(one.value(), one.currency(), one.evidence()))
                .toList();
    }

    private double score(Printed amount, int count) {
        BigDecimal value = amount.value();
        double size = Math.min(1, value.abs().doubleValue() / largest.doubleValue());
        boolean compared = values.contains(value) && value.signum() != 0;
        return amount.label().score
                + (dueLast != null && value.compareTo(dueLast) == 0 ? FOR_BEING_DUE_LAST : 0)
                + FOR_BEING_LARGEST * size
                + FOR_EACH_REPEAT * Math.min(count - 1, MAX_REPEATS)
                + (compared && amount.label() != AmountLabel.TENDERED && isSum(value) ? FOR_BEING_A_SUM : 0)
                + (compared && isWhatIsLeft(value) ? FOR_BEING_WHAT_IS_LEFT : 0);
    }

    /** As the net amount and the tax add up to the total. */
    private boolean isSum(BigDecimal value) {
        return values.stream()
                .anyMatch(part ->
                        part.signum() > 0 && part.compareTo(value) < 0 && values.contains(value.subtract(part)));
    }

    /** On a receipt, the cash less the change. */
    private boolean isWhatIsLeft(BigDecimal value) {
        return last.stream()
                .filter(change -> change.label() == AmountLabel.CHANGE)
                .anyMatch(change -> last.stream()
                        .anyMatch(cash -> cash.label() == AmountLabel.TENDERED
                                && cash.value().subtract(change.value().abs()).compareTo(value) == 0));
    }
}
