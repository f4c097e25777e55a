package dev.paymentagent.json;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.InvalidInputException;
import java.util.Arrays;
import java.util.Locale;

/** Enum constants as the API and the database spell them. */
public final class EnumNames {

    private EnumNames() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Reads a constant in any letter case, or throws with a message that lists the choices. */
    public static <E extends Enum<E>> E parse(Class<E> type, String field, String word) {
        for (E constant : type.getEnumConstants()) {
            if (constant.name().equalsIgnoreCase(word.strip())) {
                return constant;
            }
        }
        throw new InvalidInputException(field + " must be one of "
                + Arrays.stream(type.getEnumConstants()).map(EnumNames::of).collect(joining(", ")));
    }
}
