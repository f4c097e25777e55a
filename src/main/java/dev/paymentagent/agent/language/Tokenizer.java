package dev.paymentagent.agent.language;

import dev.paymentagent.agent.language.Token.Kind;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a text into tokens. */
final class Tokenizer {

    private static final Pattern TOKEN = Pattern.compile("""
            \\[[a-z]{3,6}\\]                                  # a placeholder left by Redaction
            | (?i:u\\.s\\b\\.?)
            | (?: @ | (?<![\\p{L}\\p{N}.,])[.,](?=\\d) )?     # a handle, or a number like .50
              [\\p{L}\\p{N}]
              (?: [\\p{L}\\p{N}\\p{M}_]++
                | (?<=\\d)[.,':/](?=\\d)
                | (?<=\\p{L})['&](?=\\p{L})
                | [-@](?=[\\p{L}\\p{N}])
                | \\.(?=(?:com|org|net|io)\\b)
              )*+
            | [^\\ ]
            """, Pattern.COMMENTS);
    private static final Pattern NUMBER = Pattern.compile("[\\d.,']+");
    private static final Pattern TIME = Pattern.compile("[\\d.:]+[ap]m|\\d\\d?:[\\d:]+|\\d+[/-]\\d+[/-]\\d+");
    private static final Pattern NUMBER_WITH_UNIT = Pattern.compile("(\\p{L}*+)([\\d.,']++)-?(\\p{L}*+)");
    private static final Pattern SCALED_CODE = Pattern.compile("[km](?:usd|eur|gbp|chf|sek)");
    private static final Pattern GROUPING_SPACE = Pattern.compile("(?<=\\d)[\\u2009\\u202f](?=\\d{3}(?!\\d))");

    /** The end of "50,-", which says that there are no cents. */
    private static final Pattern NO_CENTS = Pattern.compile("(?<=\\d)[.,]--?(?![\\d-])");

    private final List<Token> tokens = new ArrayList<>();

    private Tokenizer() {}

    static Tokens split(String text) {
        String plain = isPrintableAscii(text) ? text : plain(text);
        Tokenizer tokenizer = new Tokenizer();
        plain = plain.indexOf('-') < 0 ? plain : NO_CENTS.matcher(plain).replaceAll("");
        Matcher chunk = TOKEN.matcher(plain);
        while (chunk.find()) {
            tokenizer.addChunk(chunk.group(), chunk.start() > 0 && plain.charAt(chunk.start() - 1) != ' ');
        }
        return new Tokens(tokenizer.tokens);
    }

    /** Takes apart "USD50", "2k", "MUSD" and "forty-five". */
    private void addChunk(String chunk, boolean attached) {
        Token whole = token(chunk, attached);
        Matcher parts = NUMBER_WITH_UNIT.matcher(chunk);
        if (whole.is(Kind.CODE) && parts.matches() && isUnit(parts.group(1)) && isUnit(parts.group(3))) {
            addParts(attached, parts.group(1), parts.group(2), parts.group(3));
        } else if (chunk.length() == 4 && SCALED_CODE.matcher(whole.word()).matches()) {
            addParts(true, chunk.substring(0, 1), chunk.substring(1));
        } else if (chunk.indexOf('-') > 0 && Arrays.stream(chunk.split("-")).allMatch(Tokenizer::isAmountWord)) {
            addParts(attached, chunk.split("-"));
        } else {
            tokens.add(whole);
        }
    }

    private void addParts(boolean attached, String... parts) {
        int first = tokens.size();
        for (String part : parts) {
            if (!part.isEmpty()) {
                tokens.add(token(part, attached || tokens.size() > first));
            }
        }
    }

    private static boolean isUnit(String letters) {
        String word = fold(letters);
        return word.isEmpty() || CurrencyNames.isUnit(word) || NumberWords.isScale(word);
    }

    private static boolean isAmountWord(String part) {
        return NumberWords.contains(fold(part)) || CurrencyNames.isUnit(fold(part));
    }

    private static Token token(String text, boolean attached) {
        String word = fold(text);
        Kind kind = kind(word);
        boolean correctable = kind == Kind.WORD && !CurrencyNames.isUnit(word);
        return new Token(
                kind,
                text,
                correctable ? Misspellings.correct(word, Character.isUpperCase(text.charAt(0))) : word,
                attached);
    }

    private static Kind kind(String word) {
        if (word.startsWith("pay_") && word.length() > 4) {
            return Kind.ID;
        }
        boolean letters = false;
        for (int i = 0; i < word.length(); i++) {
            int c = word.codePointAt(i);
            if (isDigitLike(c)) {
                return NUMBER.matcher(word).matches()
                        ? Kind.NUMBER
                        : TIME.matcher(word).matches() ? Kind.TIME : Kind.CODE;
            }
            letters |= Character.isLetter(c);
        }
        if (letters) {
            return Kind.WORD;
        }
        return word.length() == 1 && ".,;:!?\n。、".contains(word) ? Kind.STOP : Kind.SIGN;
    }

    private static String fold(String text) {
        boolean asIs = isPrintableAscii(text) || !Character.isLetter(text.codePointAt(0));
        return asIs ? text.toLowerCase(Locale.ROOT) : Names.key(text);
    }

    /** Replaces unusual spaces, dashes, quotes and full-width characters with their ASCII forms. */
    private static String plain(String text) {
        StringBuilder plain = new StringBuilder();
        GROUPING_SPACE.matcher(text).replaceAll("'").codePoints().forEach(c -> plain.append(plain(c)));
        return plain.toString();
    }

    private static String plain(int c) {
        String character = Character.toString(c);
        // A direction override can make "05" look like "50". It is kept, so that the grammar rejects the amount.
        boolean reorders = c == 0x202D || c == 0x202E;
        return switch (Character.getType(c)) {
            case Character.FORMAT -> reorders ? character : "";
            case Character.CONTROL -> c == '\n' || !Character.isWhitespace(c) ? character : " ";
            case Character.SPACE_SEPARATOR, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR -> " ";
            case Character.DASH_PUNCTUATION -> "-";
            // NFKC would turn "5²" into "52".
            case Character.OTHER_NUMBER -> character;
            default ->
                switch (c) {
                    case '‘', '’', 'ʼ' -> "'";
                    case '−' -> "-";
                    default -> Normalizer.normalize(character, Normalizer.Form.NFKC);
                };
        };
    }

    private static boolean isDigitLike(int c) {
        return Character.isDigit(c) || Character.getType(c) == Character.OTHER_NUMBER;
    }

    private static boolean isPrintableAscii(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c <= '~');
    }
}
