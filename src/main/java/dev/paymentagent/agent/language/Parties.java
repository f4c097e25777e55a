package dev.paymentagent.agent.language;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers the destinations and sources that a text states, losing none. */
final class Parties {

    private static final Pattern POSSESSED = Pattern.compile("(?i) ?'s? (?:way|(?:last |latest )?payment)$");
    private static final Pattern INTRODUCTION = Pattern.compile("(?i)^(?:the|a) (?:person|contact) (?:named|called) ");

    private final Map<String, String> names = new LinkedHashMap<>();
    private final Set<String> accounts = new LinkedHashSet<>();
    private final Set<String> sources = new LinkedHashSet<>();
    private @Nullable String pronoun;

    private int lastEnd = -1;

    void addDestination(Tokens tokens, int from, int to) {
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

    void addSource(Tokens tokens, int from, int to) {
        sources.add(tokens.text(from, to));
    }

    /** Whether the latest destination ends just before the index. */
    boolean endsAt(int index) {
        return index == lastEnd;
    }

    boolean isOnlyPronoun() {
        return names.isEmpty() && accounts.isEmpty();
    }

    boolean severalPayees() {
        return names.size() > 1;
    }

    /** A name with an account is one destination, "Dana, her savings": paying Dana's usual one would ignore half. */
    @Nullable
    String payee() {
        List<String> parts = new ArrayList<>(names.values());
        parts.addAll(accounts);
        return parts.isEmpty() ? pronoun : String.join(", ", parts);
    }

    @Nullable
    String source() {
        return sources.isEmpty() ? null : String.join(", ", sources);
    }
}
