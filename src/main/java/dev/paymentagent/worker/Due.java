package dev.paymentagent.worker;

import static java.util.stream.Collectors.joining;

import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the poller tells whether a worker has anything to do.
 *
 * @param query gives one number or none. The poller sends the queries of all workers as one
 * @param test is given that number, and the time in epoch milliseconds
 */
public record Due(String query, BiPredicate<@Nullable Long, Long> test) {

    public static final Due ALWAYS = new Due("select 0", (number, now) -> true);

    /** @param queries each gives a time in epoch milliseconds */
    public static Due atFirstOf(String... queries) {
        String first = Stream.of(queries)
                .map(query -> "select (" + query + ") as due")
                .collect(joining(" union all ", "select min(due) from (", ") times"));
        return new Due(queries.length == 1 ? queries[0] : first, (due, now) -> due != null && due <= now);
    }
}
