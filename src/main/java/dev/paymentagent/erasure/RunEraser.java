package dev.paymentagent.erasure;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.paymentagent.database.Transactions;
import dev.paymentagent.database.Where;
import dev.paymentagent.json.EnumNames;
import dev.paymentagent.json.Json;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.StoredEvents;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;

/**
 * Erases a person from the records of requests. A run that is theirs loses its text and its events, as it would after the retention. A run
 * of someone else's payment is that payment's evidence, so it loses only the words that mention them.
 */
@Repository
class RunEraser {

    private static final int PAGE = 200;

    private record StoredRun(String id, @Nullable String paymentId, boolean theirs) {}

    private record Events(String runId, String id, JsonNode list) {}

    /** @param documents the hashes of the documents of the runs that were theirs */
    record Result(int runs, Set<String> documents) {}

    private final JdbcClient jdbc;
    private final RunRepository runs;
    private final Transactions transactions;

    RunEraser(JdbcClient jdbc, RunRepository runs, Transactions transactions) {
        this.jdbc = jdbc;
        this.runs = runs;
        this.transactions = transactions;
    }

    /** A paused run may still pay. */
    List<String> paused(Person person) {
        return jdbc
                .sql("select id from runs where expires_at is not null")
                .query((row, n) -> row.getString(1))
                .list()
                .stream()
                .filter(id -> runs.events(id).stream().anyMatch(person::isMentionedIn))
                .toList();
    }

    /** It reads the newest first, because an earlier turn of a conversation is theirs if the turn that answered it is. */
    Result erase(Person person) {
        Set<String> theirs = new HashSet<>();
        Set<String> documents = new HashSet<>();
        int count = 0;
        for (List<StoredRun> page = pageBefore(person, null);
                !page.isEmpty();
                page = pageBefore(person, page.get(page.size() - 1).id())) {
            Map<String, List<Events>> eventsByRun = eventsOf(page);
            List<Runnable> writes = new ArrayList<>();
            for (StoredRun run : page) {
                List<Events> events = eventsByRun.getOrDefault(run.id(), List.of());
                if (!events.isEmpty()
                        && (run.theirs() || (run.paymentId() == null && isAbout(person, events, theirs)))) {
                    theirs.add(run.id());
                    documents.add(events.get(0)
                            .list()
                            .at("/0/data/request/details/document/sha256")
                            .asString(""));
                    writes.add(() -> runs.forgetText(run.id()));
                } else if (events.stream()
                        .anyMatch(some -> !person.blank(some.list()).equals(some.list()))) {
                    writes.add(() -> blankMentions(person, run.id(), events));
                }
            }
            if (!writes.isEmpty()) {
                transactions.run(() -> writes.forEach(Runnable::run));
            }
            count += writes.size();
        }
        return new Result(count, documents);
    }

    private boolean isAbout(Person person, List<Events> events, Set<String> theirRuns) {
        return events.stream()
                .flatMap(some -> some.list().valueStream())
                .anyMatch(event -> person.isMentionedIn(event)
                        || theirRuns.contains(event.at("/data/run_id").asString(""))
                        || namesPaymentOf(person, event));
    }

    /** As the preview of a refund does. */
    private boolean namesPaymentOf(Person person, JsonNode event) {
        String paymentId = event.at("/data/request/refund/payment_id").asString("");
        return !paymentId.isEmpty()
                && !person.payments()
                        .andAll("(id = ? or provider_id = ?)", List.of(paymentId, paymentId))
                        .select(jdbc, "select id from payments", "limit 1")
                        .query()
                        .listOfRows()
                        .isEmpty();
    }

    private void blankMentions(Person person, String runId, List<Events> events) {
        events.forEach(
                some -> jdbc.sql("update run_events set events = ?, compressed = null where run_id = ? and id = ?")
                        .params(Json.write(person.blank(some.list())), runId, some.id())
                        .update());
        Run run = runs.find(runId).orElseThrow();
        jdbc.sql("update runs set goal = ?, decision = ? where id = ?")
                .param(run.goal() == null ? null : person.blank(run.goal()))
                .param(
                        run.decision() == null
                                ? null
                                : Json.write(person.blank(Json.MAPPER.<JsonNode>valueToTree(run.decision()))))
                .param(runId)
                .update();
    }

    private List<StoredRun> pageBefore(Person person, @Nullable String before) {
        return new Where()
                .and("id < ?", before)
                .select(
                        jdbc,
                        "select id, payment_id, (select " + EnumNames.of(person.kind())
                                + " from payments where id = payment_id) as owner from runs",
                        "order by id desc limit " + PAGE)
                .query((row, n) -> new StoredRun(
                        row.getString("id"),
                        row.getString("payment_id"),
                        person.ids().contains(requireNonNullElse(row.getString("owner"), ""))))
                .list();
    }

    private Map<String, List<Events>> eventsOf(List<StoredRun> page) {
        return new Where()
                        .andIn("run_id", page.stream().map(StoredRun::id).toList())
                        .select(jdbc, "select run_id, id, events, compressed from run_events", "order by earlier, id")
                        .query((row, n) -> new Events(
                                row.getString("run_id"),
                                row.getString("id"),
                                StoredEvents.in(row).read()))
                        .list()
                        .stream()
                        .collect(groupingBy(Events::runId));
    }
}
