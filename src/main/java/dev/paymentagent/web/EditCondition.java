package dev.paymentagent.web;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.payment.Sha256;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An edit's {@code If-Match} and {@code If-None-Match} headers. */
public record EditCondition(
        @Nullable String ifMatch, @Nullable String ifNoneMatch) {

    public static final EditCondition NONE = new EditCondition(null, null);

    /** Differs whenever any part of the definition does. */
    public static String etagOf(Record definition) {
        return '"' + Sha256.of(Json.write(definition)).substring(0, 32) + '"';
    }

    /** For a reply that also shows a changing state. That part keeps a cache fresh, and an edit does not depend on it. */
    public static String etagOf(Record definition, Record reply) {
        return '"' + bare(etagOf(definition)) + '.' + bare(etagOf(reply)).substring(0, 8) + '"';
    }

    /** @param what the kind of thing that is edited, for the refusal's message */
    public void require(String what, Optional<? extends Record> current) {
        if (ifMatch != null
                && current.filter(definition -> lists(ifMatch, definition)).isEmpty()) {
            throw new RefusedException(
                    ErrorCode.PRECONDITION_FAILED,
                    "The " + what
                            + " has changed or been removed since it was read. Get it again, and send its new ETag.");
        }
        if (ifNoneMatch != null
                && current.filter(definition -> lists(ifNoneMatch, definition)).isPresent()) {
            throw new RefusedException(ErrorCode.PRECONDITION_FAILED, "The " + what + " already exists.");
        }
    }

    /** A proxy that compresses replies marks their tags as weak, and a shell drops their quotes. Neither changes the meaning. */
    private static boolean lists(String header, Record definition) {
        String wanted = bare(etagOf(definition));
        return Stream.of(header.split(","))
                .map(EditCondition::bare)
                .anyMatch(tag -> tag.equals("*") || tag.equals(wanted));
    }

    private static String bare(String tag) {
        return tag.strip().replaceAll("^W/|\"|\\..*", "");
    }
}
