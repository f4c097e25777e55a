package dev.paymentagent.support.web;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.EnumNames;
import dev.paymentagent.support.Json;
import dev.paymentagent.support.JsonFields;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.validation.ObjectError;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.method.annotation.HandlerMethodValidationException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Words a binding or validation error as the field's path and the rule that it broke. The value is never quoted. */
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

    /** Violations come in no fixed order, so this reports the first in the alphabet. */
    static String describe(Collection<? extends ConstraintViolation<?>> violations) {
        return violations.stream()
                .map(FieldErrors::describe)
                .min(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** An {@code @AssertTrue} is a rule about several fields, so its message names them itself. */
    private static String describe(ConstraintViolation<?> violation) {
        Object rule = violation.getConstraintDescriptor().getAnnotation();
        String path = snakeCase(violation.getPropertyPath().toString()).replaceFirst("\\[\\d+]\\.<list element>$", "");
        if (rule instanceof AssertTrue) {
            return path.substring(0, path.lastIndexOf('.') + 1) + violation.getMessage();
        }
        return path + " " + (rule instanceof NotNull ? "is required" : violation.getMessage());
    }

    static String describe(JacksonException invalid) {
        List<JacksonException.Reference> path = invalid.getPath();
        if (invalid instanceof UnrecognizedPropertyException unknown) {
            String owner = join(path.subList(0, path.size() - 1));
            return (owner.isEmpty() ? "" : owner + " has an ")
                    + unknownField(unknown.getPropertyName(), fieldsOf(unknown.getReferringClass()));
        }
        if (invalid.getCause() instanceof InvalidInputException rule) {
            return join(path) + " " + rule.getMessage();
        }
        return join(path) + " "
                + ruleFor(invalid instanceof MismatchedInputException mismatch ? mismatch.getTargetType() : null);
    }

    public static String unknownField(String name, Collection<String> known) {
        return "unknown field " + JsonFields.quoted(name) + "; "
                + (known.isEmpty() ? "this route takes no fields" : "the fields are " + String.join(", ", known));
    }

    static String wrongShape(Class<?> type) {
        return type.isRecord()
                ? "expected a JSON object with "
                        + (fieldsOf(type).isEmpty() ? "no fields" : "the fields " + String.join(", ", fieldsOf(type)))
                : "The body " + ruleFor(type);
    }

    static List<String> fieldsOf(Class<?> record) {
        return Arrays.stream(record.getRecordComponents()).map(Json::nameOf).toList();
    }

    private static List<ConstraintViolation<?>> violations(List<ObjectError> errors) {
        return errors.stream()
                .<ConstraintViolation<?>>map(error -> error.unwrap(ConstraintViolation.class))
                .toList();
    }

    private static String ruleFor(@Nullable Class<?> type) {
        if (type == null) {
            return "has the wrong type";
        }
        if (type.isEnum()) {
            return "must be one of "
                    + Arrays.stream(type.getEnumConstants())
                            .map(constant -> EnumNames.of((Enum<?>) constant))
                            .collect(joining(", "));
        }
        if (type == String.class) {
            return "must be a string";
        }
        return Collection.class.isAssignableFrom(type) ? "must be an array" : "must be an object";
    }

    private static String join(List<JacksonException.Reference> path) {
        return path.stream()
                .map(step ->
                        step.getPropertyName() == null ? "[" + step.getIndex() + "]" : "." + step.getPropertyName())
                .collect(joining())
                .replaceFirst("^\\.", "");
    }

    private static String snakeCase(String name) {
        return name.replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
    }
}
