package dev.paymentagent.erasure;

import static java.util.stream.Collectors.joining;

import dev.paymentagent.payment.Labels;
import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds names, e-mail addresses and accounts in a text, whatever their case, accents or spacing. */
final class Mentions {

    /** A name must not be found inside a longer word, unless its script puts no spaces around words. */
    private static final Pattern WORD_SIGN = Pattern.compile(
            "[\\p{L}\\p{N}&&[^\\p{IsIdeographic}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{IsHangul}]]");

    private static final Pattern LETTER = Pattern.compile("(\\P{M})(\\p{M}*)");

    /** An initial would match too much. Two signs make a whole name in some scripts. */
    private static final Pattern TOO_SHORT = Pattern.compile("\\p{ASCII}{0,2}|.");

    private final Pattern pattern;

    Mentions(Collection<String> words) {
        String any = words.stream()
                .filter(word ->
                        !Labels.ERASED.equals(word) && !TOO_SHORT.matcher(word).matches())
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Mentions::howeverWritten)
                .collect(joining("|"));
        this.pattern = Pattern.compile(any.isEmpty() ? "(?!)" : any, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    boolean areIn(String text) {
        return pattern.matcher(Normalizer.normalize(text, Normalizer.Form.NFD)).find();
    }

    /** The text, with a mark in the place of each mention. */
    String blank(String text) {
        Matcher found = pattern.matcher(Normalizer.normalize(text, Normalizer.Form.NFD));
        return found.find() ? Normalizer.normalize(found.replaceAll(Labels.ERASED), Normalizer.Form.NFC) : text;
    }

    private static String howeverWritten(String word) {
        List<MatchResult> letters = LETTER.matcher(Normalizer.normalize(word, Normalizer.Form.NFD))
                .results()
                .toList();
        // An IBAN or a VAT number is often written in groups.
        boolean grouped = word.matches("[A-Za-z]{2}\\d[A-Za-z\\d ]{6,}");
        String spelled = letters.stream()
                .filter(letter -> !grouped || !letter.group().isBlank())
                .map(Mentions::spellings)
                .collect(joining(grouped ? "\\h?" : ""));
        return boundary("<!", letters.get(0)) + spelled + boundary("!", letters.get(letters.size() - 1));
    }

    private static String spellings(MatchResult letter) {
        String base = letter.group(1);
        return switch (base) {
            case " " -> "[\\s\\h]+";
            case "'", "’" -> "['’ʼ]";
            case "ß" -> "(?:ß|ss)";
            default -> Pattern.quote(base) + "\\p{M}*+" + (letter.group(2).contains("\u0308") ? "e?" : "");
        };
    }

    private static String boundary(String side, MatchResult edge) {
        return WORD_SIGN.matcher(edge.group(1)).matches() ? "(?" + side + "[\\p{M}" + WORD_SIGN + "])" : "";
    }
}
