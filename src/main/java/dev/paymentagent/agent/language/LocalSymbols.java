package dev.paymentagent.agent.language;

import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Local abbreviations for currencies, such as "RM" and "Kč". Many are also words or initials, so only a few are read.
 * A number next to any other has no value, which keeps it from being taken as the default currency.
 */
final class LocalSymbols {

    private static final Map<String, String> READ = Map.of("rm", "MYR", "rp", "IDR", "kč", "CZK");

    /** The Latin and Cyrillic symbols of Unicode's locale data, and a few market codes. */
    private static final Set<String> UNREAD = Set.of("""
            gbx zac ila ft kc lei leu lekë lek din den kn km br bs gs ks ksh tsh ush sh nfk le ar nu afl naf cfa fcfa cfpf
            fbu fdj fg rf fc cf da dt dh um db kz mk mtn vt sr sl soʻm som tk lkr fr sfr tl nt ls fcfp км
            сўм лв руб грн дин ден сом сомонӣ""".split("\\s+"));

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
        return letter || sign || UNREAD.contains(symbol) ? CurrencyFamily.UNKNOWN : null;
    }
}
