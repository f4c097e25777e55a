package dev.paymentagent.document;

import dev.paymentagent.decision.Candidate;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a reader found in one document, before its seller is looked for in the directory.
 *
 * @param sellers the names that may be the seller's, the likeliest first
 * @param candidates what may be due, the likeliest first. An amount may be zero or negative
 * @param searchable the text in which to look for payees' names and identifiers
 * @param text all of its text, for a model. Empty for an e-invoice
 * @param paymentReference what the seller asks to be quoted with the payment
 */
record Invoice(
        List<String> sellers,
        @Nullable Id number,
        Dates dates,
        List<Candidate> candidates,
        PageCurrency currency,
        Kind kind,
        Remarks remarks,
        String searchable,
        String text,
        @Nullable String paymentReference) {

    /** @param evidence the line that it stands on */
    record Id(String value, boolean guessed, String evidence) {}

    record Dates(@Nullable Integer yearOfIssue, @Nullable LocalDate due) {}

    record Kind(boolean exact, boolean creditNote, boolean looksLikeBill, boolean scanned) {}

    /** @param unread the pictures and files that were not read */
    record Remarks(List<String> doubts, List<String> unread, List<String> bankAccounts) {

        /** An account that only the other text gives, such as a cover note's "new account", is the one that is checked. */
        Remarks and(Remarks more) {
            return new Remarks(
                    Stream.concat(doubts.stream(), more.doubts.stream())
                            .distinct()
                            .toList(),
                    Stream.concat(unread.stream(), more.unread.stream())
                            .distinct()
                            .toList(),
                    more.bankAccounts.stream().anyMatch(bankAccounts::contains) || more.bankAccounts.isEmpty()
                            ? bankAccounts
                            : more.bankAccounts);
        }
    }

    static Invoice unread(String what) {
        return new Invoice(
                List.of(),
                null,
                new Dates(null, null),
                List.of(),
                new PageCurrency(null, "", List.of()),
                new Kind(false, false, false, false),
                new Remarks(List.of(), List.of(what), List.of()),
                "",
                "",
                null);
    }

    /** This invoice, with what was found around it, such as in its e-mail. */
    Invoice with(Remarks more, String moreText) {
        return new Invoice(
                sellers,
                number,
                dates,
                candidates,
                currency,
                kind,
                remarks.and(more),
                searchable,
                text.isEmpty() ? "" : moreText + text,
                paymentReference);
    }

    /** A digit of a scan's number may have been misread, so it is only a guess. */
    Invoice scanned() {
        return new Invoice(
                sellers,
                number == null ? null : new Id(number.value(), true, number.evidence()),
                dates,
                candidates,
                currency,
                new Kind(false, kind.creditNote(), kind.looksLikeBill(), true),
                remarks,
                searchable,
                text,
                paymentReference);
    }

    @Nullable
    BigDecimal due() {
        return candidates.isEmpty() ? null : candidates.get(0).amount();
    }
}
