package dev.paymentagent.web;

import static java.util.Objects.requireNonNull;

import jakarta.validation.ConstraintViolation;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.springframework.validation.ObjectError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.method.annotation.HandlerMethodValidationException;

/** Words a validation error as the field's path and the rule that it broke. The value is never quoted. */
public final class FieldErrors {

    private FieldErrors() {}

    /** Describes a refusal by Bean Validation in a controller, or gives the message of any other. */
    public static String describe(Exception refusal) {
        if (refusal instanceof MethodArgumentNotValidException invalid) {
            return describe(violations(invalid.getAllErrors()));
        }
        if (refusal instanceof HandlerMethodValidationException invalid) {
            // The path of a list's element starts with the names of the method and its parameter.
            return describe(violations(invalid.getBeanResults().get(0).getAllErrors()))
                    .replaceFirst("^[\\w.]+", "");
        }
        return requireNonNull(refusal.getMessage());
    }

    /** Violations come in no fixed order. This reports the first by name, and a single field's before a rule about several. */
    static String describe(Collection<? extends ConstraintViolation<?>> violations) {
        return describe(Collections.min(
                violations,
                Comparator.<ConstraintViolation<?>, Boolean>comparing(FieldErrors::isAboutSeveralFields)
                        .thenComparing(FieldErrors::describe)));
    }

    /** The message of such a rule names the fields itself. */
    private static boolean isAboutSeveralFields(ConstraintViolation<?> violation) {
        return violation.getConstraintDescriptor().getAnnotation() instanceof AssertTrue;
    }

    private static String describe(ConstraintViolation<?> violation) {
        Object rule = violation.getConstraintDescriptor().getAnnotation();
        String path = snakeCase(violation.getPropertyPath().toString()).replaceFirst("\\[\\d+]\\.<list element>$", "");
        if (isAboutSeveralFields(violation)) {
            return path.substring(0, path.lastIndexOf('.') + 1) + violation.getMessage();
        }
        return path + " " + (rule instanceof NotNull ? "is required" : violation.getMessage());
    }

    private static List<ConstraintViolation<?>> violations(List<ObjectError> errors) {
        return errors.stream()
                .<ConstraintViolation<?>>map(error -> error.unwrap(ConstraintViolation.class))
                .toList();
    }

    private static String snakeCase(String name) {
        return name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }
}
