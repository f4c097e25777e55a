package dev.paymentagent.caller;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.payment.CustomerScope;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.RefusedException;
import java.time.Clock;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Makes and revokes the tokens by which a caller lends its powers to an agent, for one customer. */
@Service
public class TokenService {

    private static final int MAX_PER_CALLER = 10_000;

    /** The only value that holds the key. */
    public record Issued(CustomerToken token, String key) {

        @Override
        public String toString() {
            return token.id();
        }
    }

    private final TokenRepository tokens;
    private final CallerRegistry registry;
    private final CallerRepository callers;
    private final Transactions transactions;
    private final Ids ids;
    private final Clock clock;

    TokenService(
            TokenRepository tokens,
            CallerRegistry registry,
            CallerRepository callers,
            Transactions transactions,
            Ids ids,
            Clock clock) {
        this.tokens = tokens;
        this.registry = registry;
        this.callers = callers;
        this.transactions = transactions;
        this.ids = ids;
        this.clock = clock;
    }

    public Issued issue(
            String caller,
            @Nullable String parentHash,
            CustomerScope scope,
            @Nullable Money maxAmount,
            Instant expiresAt) {
        String id = ids.next("tok");
        Issued issued = new Issued(
                new CustomerToken(id, caller, parentHash, scope.ofToken(id), maxAmount, expiresAt),
                Keys.generate(CustomerToken.KEY_PREFIX));
        transactions.run(() -> {
            // A suspension takes the same lock, so it either finds this token or prevents it.
            callers.lock();
            if (registry.current()
                    .named(caller)
                    .filter(known -> known.suspension() == null)
                    .isEmpty()) {
                throw new RefusedException(ErrorCode.FORBIDDEN, "This caller has been suspended or removed.");
            }
            tokens.deleteUntil(caller, clock.instant());
            if (tokens.count(caller) >= MAX_PER_CALLER) {
                throw new RefusedException(
                        ErrorCode.WRONG_STATE,
                        "A caller can have at most 10,000 tokens at once. Revoke some, or give them shorter lives.");
            }
            tokens.add(issued.token(), issued.key());
        });
        return issued;
    }

    public void revoke(String caller, String id) {
        if (!transactions.write(() -> tokens.delete(caller, id))) {
            throw RefusedException.notFound("token");
        }
    }
}
