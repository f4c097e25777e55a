package dev.paymentagent.simulation;

import dev.paymentagent.json.EnumNames;
import dev.paymentagent.payment.DisputeStatus;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.Payer;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.payment.ProviderAnswer;
import dev.paymentagent.payment.ProviderAnswer.Kind;
import dev.paymentagent.payment.ProviderDispute;
import dev.paymentagent.payment.ProviderEntry;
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
import java.util.TreeMap;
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

        ProviderEntry listed() {
            return new ProviderEntry(
                    id,
                    id.equals(movement.id()) ? null : movement.id(),
                    movement.kind(),
                    movement.money(),
                    state,
                    movement.payer(),
                    movement.destination(),
                    movement.tags(),
                    createdAt,
                    movement.chargeProviderId(),
                    null);
        }

        @Override
        public String toString() {
            return movement.kind() + " " + movement.id() + " of " + movement.money() + ", " + state;
        }
    }

    /** A request whose sender has given up on it. */
    record Delayed(Movement movement, Function<Movement, ProviderAnswer> endpoint) {}

    final List<Entry> entries = new ArrayList<>();
    /** The charges and refunds that the service did not make. */
    final List<Entry> outside = new ArrayList<>();
    /** By the id of the charge. */
    final Map<String, ProviderDispute> disputes = new TreeMap<>();

    final List<Delayed> inTransit = new ArrayList<>();
    /** The payments whose webhooks have not been acknowledged. */
    final List<String> webhooks = new ArrayList<>();

    /** The charges that were looked for before their request had arrived. */
    final Set<String> soughtTooEarly = new HashSet<>();

    /** The payments whose next look-up fails. */
    final Set<String> hiddenOnce = new HashSet<>();

    /** How many requests to confirm or to refund have left the service. */
    long requestsForMoney;

    private final Map<String, Instant> stored500s = new HashMap<>();
    private final Chance chance;
    private final Clock clock;

    ProviderBooks(Chance chance, Clock clock) {
        this.chance = chance;
        this.clock = clock;
    }

    ProviderAnswer prepare(Movement charge) {
        return find(charge)
                .filter(entry -> remembered(entry.createdAt))
                .orElseGet(() -> add(charge))
                .answer();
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

    String chargeElsewhere(String customer) {
        return addOutside(PaymentKind.CHARGE, 5000, null, new Payer(customer, "pm_shop")).id;
    }

    void refundElsewhere(Entry charge) {
        long left = charge.minorUnits()
                - refundsOf(charge.id)
                        .filter(refund -> refund.state != Kind.CLOSED)
                        .mapToLong(Entry::minorUnits)
                        .sum();
        if (left > 0) {
            chance.count("refunded elsewhere");
            chance.note("books: "
                    + addOutside(
                            PaymentKind.REFUND,
                            chance.percent(50) ? left : Math.min(left, 500),
                            charge.id,
                            charge.movement.payer()));
            webhooks.add(charge.id);
        }
    }

    void advanceDispute(Entry charge) {
        ProviderDispute before = disputes.get(charge.id);
        if (before != null && !before.status().isOpen()) {
            return;
        }
        DisputeStatus status = chance.oneOf(
                before == null
                        ? List.of(
                                DisputeStatus.WARNING_NEEDS_RESPONSE, DisputeStatus.NEEDS_RESPONSE, DisputeStatus.LOST)
                        : List.of(DisputeStatus.UNDER_REVIEW, DisputeStatus.WON, DisputeStatus.LOST));
        disputes.put(
                charge.id,
                new ProviderDispute(
                        "dispute_" + charge.id,
                        charge.id,
                        status,
                        charge.movement.money(),
                        "general",
                        before == null ? clock.instant() : before.createdAt()));
        chance.count("dispute " + EnumNames.of(status));
        chance.note("books: the dispute of " + charge + " is " + status);
        webhooks.add(charge.id);
    }

    boolean lostInDispute(Entry charge) {
        return disputes.containsKey(charge.id) && disputes.get(charge.id).status() == DisputeStatus.LOST;
    }

    Stream<Entry> all() {
        return Stream.concat(entries.stream(), outside.stream());
    }

    Stream<Entry> refundsOf(String chargeId) {
        return all().filter(entry -> chargeId.equals(entry.movement.chargeProviderId()));
    }

    private Entry addOutside(PaymentKind kind, long cents, String chargeId, Payer payer) {
        String id = "outside_" + outside.size();
        Entry entry = new Entry(
                id,
                new Movement(
                        id, kind, Money.ofMinor(cents, Money.currency("USD")), payer, null, id, chargeId, Map.of()),
                clock.instant());
        entry.state = Kind.PAID;
        entry.everPaid = true;
        outside.add(entry);
        return entry;
    }

    /** What the service has paid. */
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
        return all().filter(entry -> movement.providerId() == null
                        ? entry.movement.generationId().equals(movement.generationId())
                        : entry.id.equals(movement.providerId()))
                .findFirst();
    }
}
