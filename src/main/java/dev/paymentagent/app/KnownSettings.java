package dev.paymentagent.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.MergedAnnotations;

/**
 * The names of all {@code payments.*} settings, read from the components of the settings records. Spring Boot's own check of unknown
 * names works on one record at a time, while several share this prefix, and it leaves environment variables out.
 */
final class KnownSettings {

    private static final String ANY_KEY = "*";

    private final Pattern properties;
    private final Pattern variables;

    private KnownSettings(String names) {
        this.properties = Pattern.compile(names.replace(ANY_KEY, "[^/]+"));
        // In a variable, an underscore can stand for a dot or a hyphen. So variables are compared without separators.
        this.variables = Pattern.compile(names.replace("/", "").replace(ANY_KEY, ".+"));
    }

    /** Reads the types of the beans, and creates none of them. */
    static KnownSettings of(ConfigurableListableBeanFactory beans) {
        return new KnownSettings(Stream.of(beans.getBeanNamesForAnnotation(ConfigurationProperties.class))
                .map(bean -> requireNonNull(beans.getType(bean, false)))
                .filter(type -> type.isRecord() && type.isAnnotationPresent(ConfigurationProperties.class))
                .flatMap(type -> namesBelow(path(prefixOf(type)), ResolvableType.forClass(type)))
                .collect(joining("|")));
    }

    boolean hasProperty(String name) {
        return properties.matcher(path(name)).matches();
    }

    boolean hasVariable(String name) {
        return variables
                .matcher(name.toLowerCase(Locale.ROOT).replaceAll("[_-]", ""))
                .matches();
    }

    private static Stream<String> namesBelow(String path, ResolvableType type) {
        Class<?> raw = type.toClass();
        if (raw.isRecord()) {
            return Stream.of(raw.getRecordComponents())
                    .flatMap(component -> namesBelow(
                            path + "/" + component.getName().toLowerCase(Locale.ROOT),
                            ResolvableType.forType(component.getGenericType())));
        }
        if (Map.class.isAssignableFrom(raw)) {
            return namesBelow(path + "/" + ANY_KEY, type.getGeneric(1));
        }
        // A list is set as a whole or item by item.
        return Collection.class.isAssignableFrom(raw) ? Stream.of(path, path + "/" + ANY_KEY) : Stream.of(path);
    }

    private static String prefixOf(Class<?> settings) {
        return MergedAnnotations.from(settings)
                .get(ConfigurationProperties.class)
                .getString("prefix");
    }

    /** Gives all of Spring's spellings of a name one form, such as {@code payments/datadir}. */
    private static String path(String setting) {
        ConfigurationPropertyName name = ConfigurationPropertyName.adapt(setting, '.');
        return IntStream.range(0, name.getNumberOfElements())
                .mapToObj(index -> name.getElement(index, Form.UNIFORM))
                .collect(joining("/"));
    }
}
