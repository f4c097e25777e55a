package dev.paymentagent.agent.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was read from an invoice. This is recorded in place of the file, so a better reader changes no old replay.
 *
 * @param amountDue negative for a correction that is in the buyer's favour
 * @param exact whether the fields come from an e-invoice's data. Otherwise they are guessed from its text
 * @param candidates what may be due, the likeliest first
 * @param payees the ids of the directory's payees that may be the seller
 * @param payeeCertain whether there is one such payee, and it has the seller's name or identifier
 * @param bankAccounts the accounts that the document asks to be paid into
 */
public record Document(
        String sha256,
        @Nullable String seller,
        @Nullable String number,
        @Nullable BigDecimal amountDue,
        @Nullable Currency currency,
        @Nullable LocalDate dueDate,
        boolean payable,
        boolean exact,
        List<Candidate> candidates,
        List<String> payees,
        boolean payeeCertain,
        List<String> bankAccounts,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Evidence evidence) {

    /** The lines that the seller and the number were read from. An e-invoice has fields, and so has none. */
    public record Evidence(
            @Nullable String seller, @Nullable String number) {}

    /** This document, with one of its candidates taken as the amount that is due. */
    public Document preferring(Candidate best) {
        List<Candidate> reordered =
                Stream.concat(Stream.of(best), candidates.stream()).distinct().toList();
        return new Document(
                sha256,
                seller,
                number,
                best.amount(),
                best.currency(),
                dueDate,
                payable,
                exact,
                reordered,
                payees,
                payeeCertain,
                bankAccounts,
                evidence);
    }
}
