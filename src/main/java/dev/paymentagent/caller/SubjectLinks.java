package dev.paymentagent.caller;

import dev.paymentagent.database.Transactions;
import org.springframework.dao.DataAccessException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Remembers the {@code oid} of a caller that is listed only by its {@code sub}. Entra gives a person another {@code sub} in each
 * application, so a token from a second application would otherwise be a second person, who could approve the first one's payments.
 */
@Component
public class SubjectLinks {

    private final CallerRepository repository;
    private final CallerRegistry registry;
    private final Transactions transactions;

    SubjectLinks(CallerRepository repository, CallerRegistry registry, Transactions transactions) {
        this.repository = repository;
        this.registry = registry;
        this.transactions = transactions;
    }

    public void remember(String subject, String objectId) {
        try {
            transactions.run(() -> {
                repository.lock();
                if (repository.link(subject, objectId)) {
                    repository.markChanged();
                }
            });
            registry.reloadAfterChange();
        } catch (DataAccessException | TransactionException down) {
            // Nothing can be paid while the database is down, and the token's next request tries again.
        }
    }
}
