package dev.paymentagent.web;

import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One page of a list. {@code nextCursor} is null on the last page. */
public record Page<T>(List<T> data, @Nullable String nextCursor) {

    /** The pattern of a cursor, after the prefix of the listed ids. */
    public static final String CURSOR = "_[0-9a-hjkmnp-tv-z]{26}$";

    public static final String CURSOR_RULE = "must be the next_cursor of an earlier page";

    public static final int MAX_LIMIT = 1000;
    public static final int DEFAULT_LIMIT = 20;

    /** @param fetch reads up to the given number of rows. It is asked for one more than the limit, to learn if a page follows. */
    public static <R, T> Page<T> of(
            @Nullable Integer limit, IntFunction<List<R>> fetch, Function<R, String> id, Function<R, T> response) {
        int size = limit == null ? DEFAULT_LIMIT : limit;
        List<R> rows = fetch.apply(size + 1);
        return new Page<>(
                rows.stream().limit(size).map(response).toList(),
                rows.size() > size ? id.apply(rows.get(size - 1)) : null);
    }
}
