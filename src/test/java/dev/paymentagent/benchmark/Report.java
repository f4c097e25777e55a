package dev.paymentagent.benchmark;

/** The table of results. A target is judged on the median. */
final class Report {

    private final StringBuilder table = new StringBuilder("""
            | Case | Ours | Compared with | Ratio | Target | Result |
            |---|---|---|---|---|---|
            """);

    void atLeast(double target, String name, Spread ours, Spread other) {
        ratio(name, ours, other, "at least " + target, ours.over(other).median() >= target);
    }

    void atMost(double target, String name, Spread ours, Spread other) {
        ratio(name, ours, other, "at most " + target, ours.over(other).median() <= target);
    }

    void exactly(int target, String name, Spread ours, Spread other) {
        boolean met = ours.values().stream().allMatch(value -> value == target);
        row(name, Spread.text(ours.median()), Spread.text(other.median()), "", "" + target, verdict(met));
    }

    /** A figure that has no target. */
    void note(String name, double ours) {
        row(name, Spread.text(ours), "", "", "", "");
    }

    @Override
    public String toString() {
        return table.toString();
    }

    private void ratio(String name, Spread ours, Spread other, String target, boolean met) {
        String ratio = ours.over(other).toString();
        row(name, Spread.text(ours.median()), Spread.text(other.median()), ratio, target, verdict(met));
    }

    private void row(String... cells) {
        table.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    private static String verdict(boolean met) {
        return met ? "met" : "missed";
    }
}
