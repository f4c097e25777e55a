package dev.paymentagent.agent.language;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects every payee and destination account that a text names. */
final class PayeeCollector {

    private static final Pattern POSSESSED = Pattern.compile("(?i) ?'s? (?:way|(?:last |latest )?payment)$");
    private static final Pattern INTRODUCTION = Pattern.compile("(?i)^(?:the|a) (?:person|contact) (?:named|called) ");

    private final Map<String, String> names = new LinkedHashMap<>();
    private final Set<String> accounts = new LinkedHashSet<>();
    private @Nullable String pronoun;

    private int lastEnd = -1;

    void add(Tokens tokens, int from, int to) {
        String text = tokens.text(from, to);
        lastEnd = to;
        if (to == from + 1 && Lexicon.PRONOUN.at(tokens, from)) {
            pronoun = text;
        } else if (to == from + 1 && tokens.at(from).isName()) {
            names.putIfAbsent(Names.key(text), text);
        } else if (Lexicon.ACCOUNT.within(tokens, from, to)) {
            accounts.add(text);
        } else {
            String name = INTRODUCTION
                    .matcher(POSSESSED.matcher(text).replaceFirst(""))
                    .replaceFirst("");
            names.putIfAbsent(Names.key(name), name);
        }
    }

    /** Whether the latest destination ends just before the index. */
    boolean endsAt(int index) {
        return index == lastEnd;
    }

    boolean isOnlyPronoun() {
        return names.isEmpty() && accounts.isEmpty();
    }

    boolean several() {
        return names.size() > 1;
    }

    /** A name and an account are joined, as in "Dana, her savings", so that Dana's usual account does not match. */
    @Nullable
    String payee() {
        List<String> parts = new ArrayList<>(names.values());
        parts.addAll(accounts);
        return parts.isEmpty() ? pronoun : String.join(", ", parts);
    }
}
