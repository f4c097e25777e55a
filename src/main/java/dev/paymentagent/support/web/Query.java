package dev.paymentagent.support.web;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Ids;
import dev.paymentagent.support.JsonFields;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads a query string strictly: a misspelt filter must not quietly return everything. */
public final class Query {

    private static final int DEFAULT_LIMIT = 20;
    private static final int MAX_LIMIT = 1000;

    public record Page(List<?> data, @Nullable String nextCursor) {}

    private final Map<String, String[]> parameters;

    public Query(HttpServletRequest request, String... known) {
        try {
            parameters = request.getParameterMap();
        } catch (IllegalStateException undecodable) {
            throw new InvalidInputException("the query string is not valid percent-encoded UTF-8");
        }
        parameters.forEach((name, values) -> {
            if (!Arrays.asList(known).contains(name) || values.length > 1) {
                throw new InvalidInputException("unknown or repeated parameter " + JsonFields.quoted(name)
                        + "; the parameters are " + String.join(", ", known));
            }
        });
    }

    public @Nullable String text(String name) {
        String[] values = parameters.get(name);
        return values == null ? null : JsonFields.clean(name, values[0]);
    }

    public <E extends Enum<E>> @Nullable E constant(String name, Class<E> type) {
        String word = text(name);
        return word == null ? null : EnumNames.parse(type, name, word);
    }

    public @Nullable Boolean bool(String name) {
        String word = matching(name, "(?i)true|false", "true or false");
        return word == null ? null : Boolean.valueOf(word);
    }

    public @Nullable Instant instant(String name) {
        String expected = "a time such as 2026-03-01T12:00:00Z, or a date";
        String text = matching(name, "\\d{4}-.*", expected);
        try {
            return text == null ? null : Instant.parse(text.length() == 10 ? text + "T00:00:00Z" : text);
        } catch (DateTimeParseException unreadable) {
            throw new InvalidInputException(name + " must be " + expected);
        }
    }

    public @Nullable String cursor(String idPrefix) {
        String cursor = text("cursor");
        if (cursor != null && !Ids.isId(idPrefix, cursor)) {
            throw new InvalidInputException("cursor must be the next_cursor of an earlier page");
        }
        return cursor;
    }

    public <T> Page page(IntFunction<List<T>> fetch, Function<T, String> id, Function<T, ?> document) {
        String expected = "a whole number from 1 to " + MAX_LIMIT;
        String given = matching("limit", "[1-9][0-9]{0,2}|" + MAX_LIMIT, expected);
        int limit = given == null ? DEFAULT_LIMIT : Integer.parseInt(given);
        List<T> rows = fetch.apply(limit + 1);
        return new Page(
                rows.stream().limit(limit).map(document).toList(),
                rows.size() > limit ? id.apply(rows.get(limit - 1)) : null);
    }

    private @Nullable String matching(String name, String pattern, String expected) {
        String text = text(name);
        if (text != null && !text.matches(pattern)) {
            throw new InvalidInputException(name + " must be " + expected);
        }
        return text;
    }
}
