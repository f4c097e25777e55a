package dev.paymentagent.agent.language;

import dev.paymentagent.agent.amounts.IcuData;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Local abbreviations for currencies, such as "RM" and "Kč". Many are also words or initials, so only a few are read.
 * A number next to any other has no value, which keeps it from being taken as the default currency.
 */
final class LocalSymbols {

    private static final Map<String, String> READ = Map.of("rm", "MYR", "rp", "IDR", "kč", "CZK");

    /** Market codes and abbreviations that ICU does not list. */
    private static final String INFORMAL =
            "gbx zac ila kc leu lek din kn ks sh afl naf cfa cfpf dh sl som tk lkr sfr nt лв руб дин сомонӣ";

    /** ICU's symbols are loaded with the first text that has no plain currency. */
    private static final class Unread {
        static final Set<String> SYMBOLS = Stream.concat(
                        Stream.of(INFORMAL.split(" ")), IcuData.localSymbols().keySet().stream())
                .filter(symbol -> symbol.length() > 1)
                .map(symbol -> symbol.toLowerCase(Locale.ROOT))
                .collect(Collectors.toUnmodifiableSet());
    }

    private LocalSymbols() {}

    /** Null if the text is no such symbol. */
    static @Nullable CurrencyFamily familyOf(String text) {
        String symbol = text.toLowerCase(Locale.ROOT);
        if (READ.containsKey(symbol)) {
            return CurrencyFamily.of(READ.get(symbol));
        }
        // Rand, pula, lempira and quetzal are each one capital letter.
        boolean letter = text.matches("[B-HJ-Z]");
        // Scripts that have no capitals abbreviate their currency in too many ways to list.
        boolean sign = text.matches("\\p{Sc}|[\\p{Lo}\\p{M}]{1,4}");
        return letter || sign || Unread.SYMBOLS.contains(symbol) ? CurrencyFamily.UNKNOWN : null;
    }
}
