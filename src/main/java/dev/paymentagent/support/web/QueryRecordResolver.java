package dev.paymentagent.support.web;

import dev.paymentagent.support.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * Binds the query string to a record that is marked {@link ParameterObject}, and validates it. Spring's own binding ignores
 * an unknown parameter, so a misspelt filter would return everything.
 */
final class QueryRecordResolver implements HandlerMethodArgumentResolver {

    private final RequestReader reader;

    QueryRecordResolver(RequestReader reader) {
        this.reader = reader;
    }

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return parameter.hasParameterAnnotation(ParameterObject.class);
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        Map<String, String[]> given = new LinkedHashMap<>(request.getParameterMap());
        if (parameter.getParameterType().isAnnotationPresent(IgnoresUnknownParameters.class)) {
            given.keySet().retainAll(Json.fieldsOf(parameter.getParameterType()));
        }
        return reader.readQuery(given, parameter.getParameterType());
    }
}
