package dev.paymentagent.language;

import jakarta.validation.Constraint;
import jakarta.validation.ConstraintValidator;
import jakarta.validation.ConstraintValidatorContext;
import jakarta.validation.Payload;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.jspecify.annotations.Nullable;

/** Refuses a request field that holds a card number. */
@Constraint(validatedBy = NoCardNumber.Check.class)
@Target({ElementType.FIELD, ElementType.TYPE_USE})
@Retention(RetentionPolicy.RUNTIME)
public @interface NoCardNumber {

    String RULE = "holds what looks like a card number. It was not stored. Use a saved payment method.";

    /** A sentence is refused only if it gives the number as a card, because it can be stored with other digits masked. */
    boolean sentence() default false;

    String message() default RULE;

    Class<?>[] groups() default {};

    Class<? extends Payload>[] payload() default {};

    class Check implements ConstraintValidator<NoCardNumber, String> {

        private boolean sentence;

        @Override
        public void initialize(NoCardNumber rule) {
            sentence = rule.sentence();
        }

        @Override
        public boolean isValid(@Nullable String text, ConstraintValidatorContext context) {
            return text == null || !(sentence ? CardNumbers.givenAsCardIn(text) : CardNumbers.writtenAsCardIn(text));
        }
    }
}
