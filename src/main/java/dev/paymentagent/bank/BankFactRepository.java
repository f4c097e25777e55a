package dev.paymentagent.bank;

import dev.paymentagent.database.Columns;
import dev.paymentagent.database.Rows;
import dev.paymentagent.database.Where;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What the bank has reported. A fact is stored once, which makes a repeated report harmless. Call the writes in a transaction. */
@Repository
class BankFactRepository {
    enum Kind {
        DEBIT,
        RETURN,
        REJECTION,
        SETTLEMENT,
        /** A report that may mean that the payment was paid. */
        POSSIBLE_DEBIT,
        /** A credit that may undo the payment. */
        POSSIBLE_RETURN,
        /** Something that a person was asked to look at. */
        DOUBT,
        /** A debit of a file's total. */
        TOTAL,
        /** The bank has a payment or a file with an id like ours that the ledger lacks, as after a restore. */
        LOST
    }

    /** @param payments how many payments a total is of, if the bank says */
    record Fact(
            String subject,
            Kind kind,
            String occurrence,
            @Nullable Long cents,
            @Nullable Integer payments,
            @Nullable String iban,
            Instant importedAt) {

        /** The day of a debit, a return or a total. It is empty if the bank gave none. */
        String day() {
            return occurrence.substring(0, occurrence.indexOf('#'));
        }
    }

    private final JdbcClient jdbc;

    BankFactRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Returns false if it is known already. */
    boolean add(Fact fact) {
        return new Columns()
                        .with("subject", fact.subject())
                        .with("kind", fact.kind())
                        .with("occurrence", fact.occurrence())
                        .with("amount_minor", fact.cents())
                        .with("payments", fact.payments())
                        .with("iban", fact.iban())
                        .with("imported_at", fact.importedAt())
                        .insertInto(jdbc, "bank_facts", "on conflict (subject, kind, occurrence) do nothing")
                        .update()
                == 1;
    }

    List<Fact> about(String subject, Kind kind) {
        return select(new Where().and("subject = ?", subject).and("kind = ?", kind));
    }

    List<Fact> lostSince(Instant since) {
        return select(new Where().and("kind = 'lost' and imported_at >= ?", since));
    }

    private List<Fact> select(Where where) {
        return where.select(jdbc, "select * from bank_facts", "limit 20000")
                .query((row, n) -> new Fact(
                        row.getString("subject"),
                        Rows.constant(row, "kind", Kind.class),
                        row.getString("occurrence"),
                        row.getObject("amount_minor") == null ? null : row.getLong("amount_minor"),
                        row.getObject("payments") == null ? null : row.getInt("payments"),
                        row.getString("iban"),
                        Rows.instant(row, "imported_at")))
                .list();
    }
}
