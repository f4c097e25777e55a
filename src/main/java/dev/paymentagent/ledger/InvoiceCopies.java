package dev.paymentagent.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.database.Locks;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Labels;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.Sha256;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Finds the earlier payment of the same invoice. Each search locks what it looks for until the transaction ends, so the later of
 * two racing copies finds the earlier.
 */
@Repository
public class InvoiceCopies {

    /**
     * @param certain whether it is the same invoice, and is refused. Otherwise it may be, and is held
     * @param reason has {@code %s} in place of the words that name the earlier payment
     */
    record Copy(String paymentId, boolean certain, String reason) {}

    private record SameAmount(
            String id, boolean unsure, @Nullable String number) {}

    /** An erasure may have left only the number's hash. */
    private static final String UNSURE =
            "(number_guessed = 1 or (invoice_number is null and invoice_hash is not null))";

    private final JdbcClient jdbc;
    private final Locks locks;
    private final PaymentRepository payments;

    InvoiceCopies(JdbcClient jdbc, Locks locks, PaymentRepository payments) {
        this.jdbc = jdbc;
        this.locks = locks;
        this.payments = payments;
    }

    public static @Nullable String hash(@Nullable String payee, @Nullable String invoiceNumber) {
        return invoiceNumber == null
                ? null
                : Sha256.of(Json.write(Arrays.asList(payee, String.join("", Labels.groupsOf(invoiceNumber)))));
    }

    Optional<Copy> find(PaymentTerms terms, Instant now) {
        if (terms.labels().document() == null && terms.labels().invoiceHash() == null) {
            return Optional.empty();
        }
        return withSameFile(terms).or(() -> withSameNumber(terms, now)).or(() -> withSameAmount(terms));
    }

    private Optional<Copy> withSameFile(PaymentTerms terms) {
        return terms.labels().document() == null
                ? Optional.empty()
                : mayPay("document_hash", terms.labels().document().sha256()).stream()
                        .findFirst()
                        .map(earlier -> new Copy(earlier.id(), true, "This file already belongs to %s."));
    }

    private Optional<Copy> withSameNumber(PaymentTerms terms, Instant now) {
        return terms.labels().invoiceHash() == null
                ? Optional.empty()
                : mayPay("invoice_hash", terms.labels().invoiceHash()).stream()
                        .map(earlier -> compare(terms, now, earlier))
                        .max(Comparator.comparing(Copy::certain));
    }

    /** 2026-1-11 and 2026-11-1 may be two invoices, and some suppliers start their numbers again each year. */
    private static Copy compare(PaymentTerms terms, Instant now, Payment earlier) {
        String theirs = earlier.terms().labels().invoiceNumber();
        if (theirs != null
                && !Labels.groupsOf(theirs)
                        .equals(Labels.groupsOf(requireNonNull(terms.labels().invoiceNumber())))) {
            return new Copy(earlier.id(), false, "Its invoice number differs only in its separators from that of %s.");
        }
        boolean returns = yearOf(terms, now) != yearOf(earlier.terms(), earlier.createdAt())
                && !terms.money().equals(earlier.terms().money());
        return returns
                ? new Copy(
                        earlier.id(),
                        false,
                        "It has the same invoice number as %s, in another year and for another amount.")
                : new Copy(earlier.id(), true, "This payee's invoice number already belongs to %s.");
    }

    /** Only a person can tell two invoices for one amount apart if a number is not sure, or if they are like INV-0042 and 42. */
    private Optional<Copy> withSameAmount(PaymentTerms terms) {
        if (terms.payee() == null) {
            return Optional.empty();
        }
        locks.exclusive("invoice of " + terms.money() + " from " + terms.payee());
        boolean guessed =
                terms.labels().document() != null && terms.labels().document().numberGuessed();
        List<String> digits = digitsOf(terms.labels().invoiceNumber());
        return jdbc
                .sql("select id, case when " + UNSURE
                        + " then 1 else 0 end, invoice_number from payments where payee = ? and amount_minor = ? and currency = ? and kind = 'charge' and "
                        + DuplicateFinder.MAY_PAY
                        + (guessed ? " limit 1" : " and (" + UNSURE + " or invoice_number like ?)"))
                .params(
                        terms.payee(),
                        terms.money().minorUnits(),
                        terms.money().currency().getCurrencyCode())
                .params(guessed ? List.of() : List.of("%" + String.join("%", digits) + "%"))
                .query((row, n) -> new SameAmount(row.getString(1), guessed || row.getInt(2) == 1, row.getString(3)))
                .list()
                .stream()
                .filter(earlier -> earlier.unsure() || (!digits.isEmpty() && digits.equals(digitsOf(earlier.number()))))
                .findFirst()
                .map(earlier -> new Copy(
                        earlier.id(),
                        false,
                        "It has the same payee and amount as %s, and "
                                + (earlier.unsure()
                                        ? "one of the two has no sure invoice number."
                                        : "their invoice numbers have the same digits.")));
    }

    private static List<String> digitsOf(@Nullable String number) {
        return Labels.groupsOf(requireNonNullElse(number, "")).stream()
                .filter(group -> group.matches("[0-9]+"))
                .map(group -> group.replaceFirst("^0+(?=.)", ""))
                .toList();
    }

    private List<Payment> mayPay(String column, String hash) {
        locks.exclusive("invoice " + hash);
        return jdbc
                .sql("select id from payments where " + column + " = ? and " + DuplicateFinder.MAY_PAY)
                .param(hash)
                .query((row, n) -> row.getString(1))
                .list()
                .stream()
                .map(payments::get)
                .toList();
    }

    private static int yearOf(PaymentTerms terms, Instant orderedAt) {
        Integer issued = terms.labels().document() == null
                ? null
                : terms.labels().document().year();
        return issued != null ? issued : orderedAt.atZone(ZoneOffset.UTC).getYear();
    }
}
