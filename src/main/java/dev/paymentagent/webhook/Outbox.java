package dev.paymentagent.webhook;

import dev.paymentagent.database.Rows;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.payment.Ids;
import dev.paymentagent.worker.Due;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Stores one receiver's events until they are delivered. An event is committed together with the change that it reports. */
final class Outbox implements EventPublisher {

    enum Channel {
        WEBHOOK,
        SLACK
    }

    record Event(String id, String body, int tries) {}

    /**
     * @param waiting the events that will still be tried
     * @param abandoned the events whose tries have run out
     * @param oldestAt when the oldest waiting event happened
     * @param gone whether the receiver answered 410, so that nothing is sent until an operator resends
     * @param pausedUntil set while the receiver's Retry-After lasts
     */
    record Backlog(
            Channel channel,
            long waiting,
            long abandoned,
            @Nullable Instant oldestAt,
            boolean gone,
            @Nullable Instant pausedUntil) {}

    private static final long UNTIL_RESENT = Long.MAX_VALUE;

    private record Envelope(String type, Instant timestamp, Map<String, ?> data) {}

    private final Channel channel;
    private final JdbcClient jdbc;
    private final Ids ids;
    private final Clock clock;

    Outbox(Channel channel, JdbcClient jdbc, Ids ids, Clock clock) {
        this.channel = channel;
        this.jdbc = jdbc;
        this.ids = ids;
        this.clock = clock;
    }

    @Override
    public void publish(Topic topic, Map<String, ?> data) {
        Instant now = clock.instant();
        String type = EnumNames.of(topic).replaceFirst("_", ".");
        Optional<?> body = channel == Channel.SLACK
                ? SlackMessage.about(topic, data)
                : Optional.of(new Envelope(type, now, new TreeMap<>(data)));
        body.ifPresent(json -> jdbc.sql("insert into outbox (id, channel, body, next_try_at) values (?, ?, ?, ?)")
                .params(ids.next("evt"), EnumNames.of(channel), Json.write(json), now.toEpochMilli())
                .update());
    }

    String channel() {
        return EnumNames.of(channel);
    }

    Due due() {
        return Due.atFirstOf("""
                select case when paused > earliest then paused else earliest end from (select
                (select min(next_try_at) from outbox where next_try_at is not null and channel = '%1$s') as earliest,
                (select paused_until from outbox_pauses where channel = '%1$s') as paused) times""".formatted(channel()));
    }

    /** The most overdue event, unless the receiver is paused. */
    Optional<Event> next() {
        if (pausedUntil() > clock.millis()) {
            return Optional.empty();
        }
        return jdbc.sql(
                        "select id, body, tries from outbox where channel = ? and next_try_at <= ? order by next_try_at, id limit 1")
                .params(EnumNames.of(channel), clock.millis())
                .query((row, n) -> new Event(row.getString("id"), row.getString("body"), row.getInt("tries")))
                .optional();
    }

    /** Claims the next attempt. If this replica dies, the event is due again when the lease ends. */
    boolean claim(Event event, Duration lease) {
        return jdbc.sql("update outbox set tries = tries + 1, next_try_at = ? where id = ? and tries = ?")
                        .params(clock.millis() + lease.toMillis(), event.id(), event.tries())
                        .update()
                == 1;
    }

    /** @param at null to give up */
    void retry(Event claimed, @Nullable Instant at) {
        jdbc.sql("update outbox set next_try_at = ? where id = ? and tries = ?")
                .param(Rows.millis(at))
                .params(claimed.id(), claimed.tries() + 1)
                .update();
    }

    void pause(Duration wait) {
        pauseUntil(clock.millis() + wait.toMillis());
    }

    /** Events are still stored, so that a resend delivers all of them. */
    void pauseUntilResent() {
        pauseUntil(UNTIL_RESENT);
    }

    private void pauseUntil(long millis) {
        jdbc.sql("""
                        insert into outbox_pauses (channel, paused_until) values (?, ?) on conflict (channel)
                        do update set paused_until = excluded.paused_until where outbox_pauses.paused_until < excluded.paused_until""").params(channel(), millis).update();
    }

    private long pausedUntil() {
        return jdbc.sql("select paused_until from outbox_pauses where channel = ?")
                .param(channel())
                .query(Long.class)
                .optional()
                .orElse(0L);
    }

    void remove(Event event) {
        jdbc.sql("delete from outbox where id = ?").param(event.id()).update();
    }

    Backlog backlog() {
        long pause = pausedUntil();
        boolean gone = pause == UNTIL_RESENT;
        return jdbc.sql(
                        "select count(next_try_at), count(*), min(case when next_try_at is not null then id end) from outbox where channel = ?")
                .param(channel())
                .query((row, n) -> new Backlog(
                        channel,
                        row.getLong(1),
                        row.getLong(2) - row.getLong(1),
                        row.getString(3) == null ? null : Ids.timeOf(row.getString(3)),
                        gone,
                        gone || pause <= clock.millis() ? null : Instant.ofEpochMilli(pause)))
                .single();
    }

    /** Ends any pause and makes every event due now. One that was abandoned gets all of its tries again. */
    void resend() {
        jdbc.sql("delete from outbox_pauses where channel = ?").param(channel()).update();
        jdbc.sql(
                        "update outbox set tries = case when next_try_at is null then 0 else tries end, next_try_at = ? where channel = ?")
                .params(clock.millis(), channel())
                .update();
    }
}
