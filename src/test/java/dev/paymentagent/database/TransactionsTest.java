package dev.paymentagent.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.testing.Race;
import dev.paymentagent.testing.TestDatabases;
import dev.paymentagent.testing.TestDatabases.Kind;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;

class TransactionsTest {

    private final TestDatabases.Store store;
    private final Transactions transactions;

    TransactionsTest() {
        store = TestDatabases.create(database());
        transactions = store.transactions();
        store.jdbc().sql("CREATE TABLE notes (id INTEGER PRIMARY KEY)").update();
    }

    Kind database() {
        return Kind.SQLITE;
    }

    @AfterEach
    void stop() {
        store.close();
    }

    @Test
    void racingWritersEachGetTheirOwnOutcome() {
        List<Integer> confirmed = Race.of(100, id -> {
            try {
                return transactions.write(() -> {
                    insert(id);
                    if (id % 3 == 0) {
                        throw new InvalidInputException("refused " + id);
                    }
                    return id;
                });
            } catch (InvalidInputException refused) {
                assertThat(refused).hasMessage("refused " + id);
                return -1;
            }
        });

        List<Integer> expected =
                IntStream.range(0, 100).filter(id -> id % 3 != 0).boxed().toList();
        assertThat(confirmed.stream().filter(id -> id >= 0)).isEqualTo(expected);
        assertThat(kept()).isEqualTo(expected);
    }

    @Test
    void innerWorkJoinsTheOuterAndFallsWithIt() {
        assertThatThrownBy(() -> transactions.run(() -> {
                    transactions.run(() -> insert(1));
                    insert(1);
                }))
                .isInstanceOf(DataAccessException.class);

        assertThat(kept()).isEmpty();
    }

    @Test
    void workThatReturnsNullIsNotKept() {
        assertThatThrownBy(() -> transactions.write(() -> {
                    insert(1);
                    return null;
                }))
                .isInstanceOf(NullPointerException.class);

        assertThat(kept()).isEmpty();
    }

    @Test
    void workThatSwallowsAFailedStatementIsConfirmedOnlyIfKept() {
        Throwable refusal = catchThrowable(() -> transactions.run(() -> {
            insert(1);
            assertThatThrownBy(() -> insert(1)).isInstanceOf(DataAccessException.class);
        }));

        assertThat(kept()).isEqualTo(refusal == null ? List.of(1) : List.of());
    }

    private void insert(int id) {
        store.jdbc().sql("INSERT INTO notes VALUES (?)").param(id).update();
    }

    private List<Integer> kept() {
        return store.jdbc()
                .sql("SELECT id FROM notes ORDER BY id")
                .query(Integer.class)
                .list();
    }
}
