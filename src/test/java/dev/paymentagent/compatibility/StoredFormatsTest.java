package dev.paymentagent.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.paymentagent.json.HasStoredForm;
import dev.paymentagent.json.Json;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.ClassUtils;

/**
 * Records and enums are written to the database and to replay packets under their Java names. This lists every such
 * name by where it is stored, and holds the list to a file. A class may move or be renamed. A stored name may not.
 */
class StoredFormatsTest {

    private static final Path PINNED = Path.of("src/test/resources/stored-formats.txt");

    private final Set<String> names = new TreeSet<>();
    private final Set<Class<?>> listed = new HashSet<>();

    @Test
    void everyStoredNameIsPinned() throws Exception {
        StoredTypes.byPlace().forEach(this::list);

        List<String> pinned = Files.readAllLines(PINNED);
        assertThat(names).as("Stored data has these names, so they must stay").containsAll(pinned);
        if (Boolean.getBoolean("formats.record")) {
            Files.write(PINNED, names);
        } else {
            assertThat(pinned).as("Pin new names with -Dformats.record=true").containsAll(names);
        }
    }

    /** A type's own parts are listed once, at the first place that has it. */
    private void list(String place, Type type) {
        if (type instanceof ParameterizedType container) {
            Type[] arguments = container.getActualTypeArguments();
            list(place + (arguments.length == 1 ? "[]" : "{}"), arguments[arguments.length - 1]);
            return;
        }
        Class<?> plain = storedForm((Class<?>) type);
        names.add(place + ": "
                + (plain.isRecord()
                        ? "object"
                        : plain.isEnum() ? "word" : plain.getSimpleName().toLowerCase(Locale.ROOT)));
        if (plain.isEnum() && listed.add(plain)) {
            Stream.of(plain.getEnumConstants()).forEach(constant -> names.add(place + " = " + Json.write(constant)));
        } else if (plain.isRecord() && listed.add(plain)) {
            Stream.of(plain.getRecordComponents())
                    .forEach(part -> list(place + "." + Json.nameOf(part), part.getGenericType()));
        }
    }

    private static Class<?> storedForm(Class<?> type) {
        return HasStoredForm.class.isAssignableFrom(type)
                ? ClassUtils.getMethod(type, "storedForm").getReturnType()
                : type;
    }
}
