package dev.paymentagent.benchmark;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;

/** One payment, as reported by a reply, the ledger or the provider. */
record Charge(String paymentId, long minorUnits) {

    static Charge in(Message reply) {
        BigDecimal amount = new BigDecimal(reply.between("\"amount\":\"", '"'));
        return new Charge(
                reply.between("\"id\":\"", '"'), amount.movePointRight(2).longValueExact());
    }

    /** Throws unless both hold the same charges, each once. */
    static void requireSame(String names, Collection<Charge> some, Collection<Charge> others) {
        Set<Charge> distinct = new HashSet<>(some);
        if (distinct.size() != some.size() || some.size() != others.size() || !distinct.equals(new HashSet<>(others))) {
            throw new IllegalStateException("%s disagree: %d charges (%d distinct) against %d"
                    .formatted(names, some.size(), distinct.size(), others.size()));
        }
    }
}
