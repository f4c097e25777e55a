package dev.paymentagent.payment;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a payment is for. A payment that was rebuilt from the provider's books may have a hash without its text.
 *
 * @param invoiceHash "INV-7" and "inv 7" have the same one, if they have the same payee
 * @param order the merchant's order number. Unlike a reference, it may be on several charges
 */
public record Labels(
        @Nullable String reference,
        @Nullable String referenceHash,
        @Nullable String invoiceNumber,
        @Nullable String invoiceHash,
        @Nullable String memo,
        @Nullable PaidDocument document,
        @Nullable String order) {

    /** What stands in the place of a text that an erasure has removed. */
    public static final String ERASED = "[erased]";

    private static final int LONGEST_LINE = 255;

    private static final Pattern GROUP = Pattern.compile("\\p{L}+|\\p{N}+");

    /**
     * The document that a charge pays.
     *
     * @param numberGuessed whether the invoice number is missing, or is only a guess
     * @param year the year in which it was issued, if it says
     */
    public record PaidDocument(
            String sha256, boolean numberGuessed, @Nullable Integer year) {}

    public static Labels of(@Nullable String reference, @Nullable String memo) {
        return new Labels(reference, hashOf(reference), null, null, memo, null, null);
    }

    public Labels forOrder(@Nullable String number) {
        return new Labels(reference, referenceHash, invoiceNumber, invoiceHash, memo, document, number);
    }

    /** Makes text from outside fit to store and to show. Null if nothing is left of it. */
    public static @Nullable String oneLine(@Nullable String text) {
        String line = requireNonNullElse(text, "")
                .replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+", " ")
                .strip();
        return line.isEmpty()
                ? null
                : line.codePoints()
                        .limit(LONGEST_LINE)
                        .mapToObj(Character::toString)
                        .collect(joining());
    }

    public static @Nullable String hashOf(@Nullable String reference) {
        return reference == null ? null : Sha256.of(reference);
    }

    /** The runs of letters and of digits in an invoice number. */
    public static List<String> groupsOf(String number) {
        return GROUP.matcher(Normalizer.normalize(number, Normalizer.Form.NFKC).toUpperCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
