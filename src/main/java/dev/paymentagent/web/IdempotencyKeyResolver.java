package dev.paymentagent.web;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/** Supplies the parameters that are marked {@link IdempotencyKeyHeader}. */
final class IdempotencyKeyResolver implements HandlerMethodArgumentResolver {

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(IdempotencyKeyHeader.class);
    }

    @Override
    public @Nullable String resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        String[] keys = request.getHeaderValues(IdempotencyKeyHeader.NAME);
        if (keys != null && Arrays.stream(keys).distinct().count() > 1) {
            throw UnreadableRequestException.invalid("Idempotency-Key must be sent once");
        }
        return keys == null ? null : keys[0];
    }
}
