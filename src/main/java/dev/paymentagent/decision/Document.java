package dev.paymentagent.decision;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.paymentagent.language.CurrencyMarks;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Currency;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What was read from an invoice. This is recorded in place of the file, so a better reader changes no old replay.
 *
 * @param amountDue negative for a correction that is in the buyer's favour
 * @param currency null if the page does not fix it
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
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Evidence evidence,

        @JsonProperty("notes") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        Notes storedNotes) {

    /** The lines that the seller and the number were read from. An e-invoice has fields, and so has none. */
    public record Evidence(
            @Nullable String seller, @Nullable String number) {}

    /**
     * How far the reading can be trusted.
     *
     * @param warnings the doubts that it is an open bill. With any, its payment waits for an approver
     * @param unread the pictures and files that were not read
     * @param numberGuessed whether no label says that the number is the invoice's
     * @param year the year in which it was issued
     * @param currencyMark the sign that the page writes, if several currencies share it. Empty if the page writes none, and null if it fixes its currency
     * @param likelyCurrencies what to offer if the currency is not known, the likeliest first
     * @param textLength the length in bytes of the text that a model may read. 0 if there is none
     * @param partAmounts the later candidates whose labels show them to be a subtotal, a tax or the like
     * @param paymentReference what the seller asks to be quoted with the payment
     * @param scanned true if its text was recognised in a picture
     */
    public record Notes(
            List<String> warnings,
            List<String> unread,
            boolean numberGuessed,
            @Nullable Integer year,
            @Nullable String currencyMark,
            List<Currency> likelyCurrencies,
            int textLength,
            List<BigDecimal> partAmounts,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String paymentReference,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Boolean scanned) {
        static final Notes NONE =
                new Notes(List.of(), List.of(), false, null, null, List.of(), 0, List.of(), null, null);
    }

    /** A document that release 0.2.0 read has none stored. */
    public Notes notes() {
        return requireNonNullElse(storedNotes, Notes.NONE);
    }

    /** Whether it is a scan or a picture, of which nothing was read. */
    @JsonIgnore
    public boolean isOnlyPictures() {
        return candidates.isEmpty() && !notes().unread().isEmpty();
    }

    /** Whether the page leaves it open that its amounts are in this currency. */
    boolean mayBeIn(Currency other) {
        String mark = notes().currencyMark();
        return mark == null
                ? currency == null || currency.equals(other)
                : mark.isEmpty() || CurrencyMarks.sharing(mark).contains(other);
    }

    /** This document, with one of its candidates taken as the amount that is due. */
    Document preferring(Candidate best) {
        return with(
                seller,
                number,
                currency,
                Stream.concat(Stream.of(best), candidates.stream()).distinct().toList(),
                notes());
    }

    Document soldBy(String name) {
        return with(name, number, currency, candidates, notes());
    }

    Document numbered(String guess) {
        return with(seller, guess, currency, candidates, notes());
    }

    /** The currency is then no longer known, and this one is offered first. */
    Document likelyIn(Currency first) {
        List<Currency> likely = Stream.of(
                        Stream.of(first), Stream.ofNullable(currency), notes().likelyCurrencies().stream())
                .flatMap(all -> all)
                .distinct()
                .toList();
        List<Candidate> unfixed = candidates.stream()
                .map(one -> Objects.equals(one.currency(), currency)
                        ? new Candidate(one.amount(), null, one.evidence())
                        : one)
                .toList();
        return with(seller, number, null, unfixed, notesWith(notes().warnings(), likely));
    }

    Document warned(List<String> more) {
        return with(
                seller,
                number,
                currency,
                candidates,
                notesWith(
                        Stream.concat(notes().warnings().stream(), more.stream())
                                .toList(),
                        notes().likelyCurrencies()));
    }

    private Notes notesWith(List<String> warnings, List<Currency> likely) {
        Notes old = notes();
        return new Notes(
                warnings,
                old.unread(),
                old.numberGuessed(),
                old.year(),
                old.currencyMark(),
                likely,
                old.textLength(),
                old.partAmounts(),
                old.paymentReference(),
                old.scanned());
    }

    private Document with(
            @Nullable String newSeller,
            @Nullable String newNumber,
            @Nullable Currency newCurrency,
            List<Candidate> ranked,
            Notes newNotes) {
        Evidence lines = evidence == null
                ? null
                : new Evidence(
                        Objects.equals(seller, newSeller) ? evidence.seller() : newSeller,
                        Objects.equals(number, newNumber) ? evidence.number() : newNumber);
        return new Document(
                sha256,
                newSeller,
                newNumber,
                ranked.isEmpty() ? null : ranked.get(0).amount(),
                newCurrency,
                dueDate,
                payable,
                exact,
                ranked,
                payees,
                payeeCertain,
                bankAccounts,
                lines,
                newNotes);
    }
}
