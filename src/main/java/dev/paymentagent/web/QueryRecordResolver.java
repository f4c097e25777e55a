package dev.paymentagent.web;

import dev.paymentagent.json.Json;
import java.util.List;
import java.util.stream.Stream;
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
        // A route may take several records, such as a filter and a page.
        List<String> known = Stream.of(parameter.getExecutable().getParameters())
                .filter(other -> other.isAnnotationPresent(ParameterObject.class))
                .flatMap(other -> Json.fieldsOf(other.getType()).stream())
                .toList();
        return reader.readQuery(request.getParameterMap(), known, parameter.getParameterType());
    }
}
