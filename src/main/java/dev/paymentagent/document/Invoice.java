package dev.paymentagent.document;

import dev.paymentagent.agent.api.Candidate;
import dev.paymentagent.agent.api.Document;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a reader found in one document, before its seller is looked for in the directory.
 *
 * @param candidates what may be due, the likeliest first. An amount may be zero or negative
 * @param nothingOwed whether it is a credit note, or says that it has been paid
 * @param searchable the text in which to look for payees' names and identifiers
 */
record Invoice(
        @Nullable String seller,
        @Nullable String number,
        @Nullable LocalDate dueDate,
        List<Candidate> candidates,
        boolean nothingOwed,
        boolean exact,
        List<String> bankAccounts,
        String searchable,
        Document.@Nullable Evidence evidence) {

    /** An e-mail's own text may give an account that its attachment does not. */
    Invoice withBankAccounts(List<String> more) {
        List<String> all =
                Stream.concat(bankAccounts.stream(), more.stream()).distinct().toList();
        return new Invoice(seller, number, dueDate, candidates, nothingOwed, exact, all, searchable, evidence);
    }
}
