package dev.paymentagent.web;

import dev.paymentagent.json.RequestText;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.enums.ParameterIn;
import io.swagger.v3.oas.annotations.media.Schema;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Binds the optional Idempotency-Key header to a {@code String}. {@code @RequestHeader} would join a header that was sent twice
 * into a new key, and a retry could then pay again.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@Parameter(
        name = IdempotencyKeyHeader.NAME,
        in = ParameterIn.HEADER,
        description = "Required with a real provider. Sending the same key again is always safe.",
        schema = @Schema(type = "string", minLength = 1, maxLength = RequestText.MAX_LENGTH))
public @interface IdempotencyKeyHeader {

    String NAME = "Idempotency-Key";

    /** The response header that is true when the key was already known. */
    String REPLAYED = "Idempotent-Replayed";
}
