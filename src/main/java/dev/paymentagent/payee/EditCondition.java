package dev.paymentagent.payee;

import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.RefusedException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An edit's {@code If-Match} and {@code If-None-Match} headers. */
public record EditCondition(
        @Nullable String ifMatch, @Nullable String ifNoneMatch) {

    public static final EditCondition NONE = new EditCondition(null, null);

    void require(Optional<PayeeEntry> current) {
        if (ifMatch != null && current.filter(entry -> lists(ifMatch, entry)).isEmpty()) {
            throw new RefusedException(
                    ErrorCode.PRECONDITION_FAILED,
                    "The payee has changed or been removed since it was read. Get it again, and send its new ETag.");
        }
        if (ifNoneMatch != null
                && current.filter(entry -> lists(ifNoneMatch, entry)).isPresent()) {
            throw new RefusedException(ErrorCode.PRECONDITION_FAILED, "The payee already exists.");
        }
    }

    /** A proxy that compresses replies marks their tags as weak, and a shell drops their quotes. Neither changes the meaning. */
    private static boolean lists(String header, PayeeEntry entry) {
        String wanted = bare(entry.etag());
        return Stream.of(header.split(","))
                .map(EditCondition::bare)
                .anyMatch(tag -> tag.equals("*") || tag.equals(wanted));
    }

    private static String bare(String tag) {
        return tag.strip().replaceAll("^W/|\"", "");
    }
}
