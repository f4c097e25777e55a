package dev.paymentagent.bank;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Our ids as a bank takes them. An underscore is not allowed there, so a hyphen stands for it. */
final class SepaIds {
    private static final Pattern IN_TEXT = Pattern.compile("(?i)(pay|file)[-_]([0-9a-hjkmnp-tv-z]{26})");

    private SepaIds() {}

    static String toBank(String id) {
        return id.replace('_', '-');
    }

    /** The id with this prefix that stands anywhere in the text. Some banks write it in capitals. */
    static @Nullable String find(String prefix, String text) {
        return IN_TEXT.matcher(text)
                .results()
                .filter(found -> found.group(1).equalsIgnoreCase(prefix))
                .map(found -> prefix + "_" + found.group(2).toLowerCase(Locale.ROOT))
                .findFirst()
                .orElse(null);
    }
}
