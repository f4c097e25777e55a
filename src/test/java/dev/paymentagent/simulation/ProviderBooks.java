package dev.paymentagent.simulation;

import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The provider's own books. They prevent no mistake: a refund that is too large is paid, and so is a refund sent again
 * once its key has expired.
 */
final class ProviderBooks {

    private static final Duration KEY_LIFE = Duration.ofHours(24);

    static final class Entry {

        final String id;
        final Movement movement;
        final Instant createdAt;
        Kind state = Kind.OPEN;
        String code;
        /** Stays true when a refund fails after succeeding. */
        boolean everPaid;

        Entry(String id, Movement movement, Instant createdAt) {
            this.id = id;
            this.movement = movement;
            this.createdAt = createdAt;
        }

        boolean paid() {
            return state == Kind.PAID;
        }

        boolean isCharge() {
            return movement.kind() == PaymentKind.CHARGE;
        }

        long minorUnits() {
            return movement.money().minorUnits();
        }

        String tag(String name) {
            return movement.tags().get(name);
        }

        ProviderAnswer answer() {
            return new ProviderAnswer(state, id, code);
        }

        @Override
        public String toString() {
            return movement.kind() + " " + movement.id() + " of " + movement.money() + ", " + state;
        }
    }

    /** A request whose sender has given up on it. */
    record Delayed(Movement movement, Function<Movement, ProviderAnswer> endpoint) {}

    final List<Entry> entries = new ArrayList<>();
    final List<Delayed> inTransit = new ArrayList<>();
    /** The payments whose webhooks have not been acknowledged. */
    final List<String> webhooks = new ArrayList<>();

    /** The charges that were looked for before their request had arrived. */
    final Set<String> soughtTooEarly = new HashSet<>();

    /** The payments whose next look-up fails. */
    final Set<String> hiddenOnce = new HashSet<>();

    private final Map<String, Instant> stored500s = new HashMap<>();
    private final Chance chance;
    private final Clock clock;

    ProviderBooks(Chance chance, Clock clock) {
        this.chance = chance;
        this.clock = clock;
    }

    ProviderAnswer prepare(Movement charge) {
        return add(charge).answer();
    }

    ProviderAnswer confirm(Movement charge) {
        Entry entry = find(charge).orElseThrow();
        if (entry.state == Kind.OPEN) {
            execute(entry);
        }
        return entry.answer();
    }

    ProviderAnswer cancel(Movement charge) {
        Entry entry = find(charge).orElseThrow();
        if (entry.state == Kind.OPEN) {
            entry.state = Kind.CLOSED;
            entry.code = null;
        }
        return entry.answer();
    }

    ProviderAnswer refund(Movement refund) {
        ProviderAnswer serverError = ProviderAnswer.failure(Kind.UNKNOWN, "http_500");
        if (remembered(stored500s.get(refund.id()))) {
            return serverError;
        }
        Optional<Entry> earlier = find(refund).filter(entry -> remembered(entry.createdAt));
        if (earlier.isPresent()) {
            return earlier.get().answer();
        }
        if (chance.fault("stored 500", 120)) {
            stored500s.put(refund.id(), clock.instant());
            if (chance.percent(50)) {
                execute(add(refund));
            }
            return serverError;
        }
        Entry entry = add(refund);
        execute(entry);
        return entry.answer();
    }

    ProviderAnswer lookUp(Movement movement) {
        if (hiddenOnce.remove(movement.id())) {
            return ProviderAnswer.failure(Kind.UNKNOWN, "http_500");
        }
        return find(movement).map(Entry::answer).orElse(ProviderAnswer.of(Kind.MISSING, null));
    }

    ProviderAnswer findPrepared(Movement charge) {
        if (find(charge).isEmpty()) {
            soughtTooEarly.add(charge.id());
        }
        return lookUp(charge);
    }

    /** The provider acts by itself: it finishes what was processing, or fails a refund that had succeeded. */
    void moveOn() {
        for (Entry entry : entries) {
            if (entry.state == Kind.PROCESSING) {
                finish(entry, chance.percent(70));
            } else if (!entry.isCharge() && entry.paid() && chance.fault("refund fails after succeeding", 150)) {
                finish(entry, false);
            }
        }
    }

    /** Delivers the delayed requests that match, in any order. */
    void deliver(Predicate<Movement> which) {
        Collections.shuffle(inTransit, chance.random);
        for (Delayed request : List.copyOf(inTransit)) {
            if (which.test(request.movement())) {
                inTransit.remove(request);
                ProviderAnswer unheard = request.endpoint().apply(request.movement());
                chance.note("  a delayed request for " + request.movement().id() + " arrives: " + unheard.kind());
            }
        }
    }

    Stream<Entry> paid() {
        return entries.stream().filter(Entry::paid);
    }

    private void execute(Entry entry) {
        if (chance.fault("processing", 80)) {
            entry.state = Kind.PROCESSING;
        } else {
            finish(entry, !chance.fault("decline", 80));
        }
    }

    private void finish(Entry entry, boolean paid) {
        entry.state = paid ? Kind.PAID : entry.isCharge() ? Kind.OPEN : Kind.CLOSED;
        entry.code = paid ? null : "declined";
        entry.everPaid |= paid;
        webhooks.add(entry.movement.id());
        chance.note("  books: " + entry);
    }

    private boolean remembered(Instant keyUsedAt) {
        return keyUsedAt != null && clock.instant().isBefore(keyUsedAt.plus(KEY_LIFE));
    }

    private Entry add(Movement movement) {
        Entry entry = new Entry("entry_" + entries.size(), movement, clock.instant());
        entries.add(entry);
        return entry;
    }

    private Optional<Entry> find(Movement movement) {
        return entries.stream()
                .filter(entry -> movement.providerId() == null
                        ? entry.movement.id().equals(movement.id())
                        : entry.id.equals(movement.providerId()))
                .findFirst();
    }
}
