package dev.paymentagent.web;

import dev.paymentagent.json.Json;
import dev.paymentagent.payment.InvalidInputException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.HandlerInterceptor;

/** Refuses a body's field that was put in the address. Ignoring {@code ?amount=5} or {@code ?except=2} would move more than was meant. */
final class BodyFieldsInQueryCheck implements HandlerInterceptor {
    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getQueryString() != null && handler instanceof HandlerMethod route) {
            List<String> names = Stream.of(request.getQueryString().split("&"))
                    .map(pair -> pair.replaceFirst("[=\\[%].*", ""))
                    .toList();
            Stream.of(route.getMethodParameters())
                    .filter(parameter -> (parameter.hasParameterAnnotation(RequestBody.class)
                                    || parameter.hasParameterAnnotation(Upload.class))
                            && parameter.getParameterType().isRecord())
                    .flatMap(parameter -> Json.fieldsOf(parameter.getParameterType()).stream())
                    // Other routes take the reason in the address, and losing one moves no money.
                    .filter(field -> names.contains(field) && !field.equals("reason"))
                    .findFirst()
                    .ifPresent(field -> {
                        throw new InvalidInputException(field + " belongs in the body, and not in the address");
                    });
        }
        return true;
    }
}
