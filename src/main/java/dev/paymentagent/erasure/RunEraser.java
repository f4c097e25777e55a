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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;

/**
 * Erases a person from the records of requests. A run that is theirs loses its text and its events, as it would after the retention. Someone
 * else's run is evidence, or may still be answered, so it loses only the words that mention them.
 */
@Repository
class RunEraser {

    private static final int PAGE = 200;

    private static final Pattern ID = Pattern.compile("[a-z]+_\\w+");

    private record StoredRun(
            String id, @Nullable String paymentId, @Nullable String owner) {}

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

    /** The names and e-mail addresses that stored runs have for these customers. */
    Set<String> detailsOf(List<String> customers) {
        Set<String> details = new HashSet<>();
        eachPage(
                Person.Kind.CUSTOMER,
                page -> eventsOf(page).values().stream().flatMap(List::stream).forEach(events -> {
                    events.list().findParents("ids").stream()
                            .filter(scope ->
                                    scope.path("ids").valueStream().anyMatch(id -> customers.contains(id.asString(""))))
                            .filter(scope -> scope.hasNonNull("email"))
                            .forEach(scope -> details.add(scope.path("email").asString()));
                    events.list().findParents("customer").stream()
                            .filter(part ->
                                    customers.contains(part.path("customer").asString("")))
                            .forEach(part -> details.addAll(part.findValues("customer_name").stream()
                                    .filter(JsonNode::isString)
                                    .map(JsonNode::asString)
                                    .toList()));
                }));
        return details;
    }

    /** A paused run may still pay. */
    List<String> paused(Person person) {
        return jdbc
                .sql("select id from runs where expires_at is not null")
                .query((row, n) -> row.getString(1))
                .list()
                .stream()
                .filter(id -> runs.events(id).stream().anyMatch(person::isPartyTo))
                .toList();
    }

    /** It reads the newest first, because an earlier turn of a conversation is theirs if the turn that answered it is.
     *
     * @param unpaidDocuments these will be deleted, so no question about one may be answered afterwards
     */
    Result erase(Person person, Set<String> theirPayments, Set<String> unpaidDocuments) {
        // A run may refer to their payment, or to the turn that answered it.
        Set<String> theirs = new HashSet<>(theirPayments);
        Set<String> documents = new HashSet<>();
        AtomicInteger count = new AtomicInteger();
        eachPage(person.kind(), page -> {
            Map<String, List<Events>> eventsByRun = eventsOf(page);
            List<Runnable> writes = new ArrayList<>();
            for (StoredRun run : page) {
                List<Events> events = eventsByRun.getOrDefault(run.id(), List.of());
                ArrayNode all = Json.MAPPER.createArrayNode();
                events.forEach(some -> all.addAll(some.list().values()));
                String document =
                        all.at("/0/data/request/details/document/sha256").asString("");
                if (!all.isEmpty()
                        && (run.paymentId() == null
                                ? unpaidDocuments.contains(document) || isAbout(person, all, theirs)
                                : person.ids().contains(requireNonNullElse(run.owner(), "")))) {
                    theirs.add(run.id());
                    documents.add(document);
                    writes.add(() -> runs.forgetText(run.id()));
                } else if (!person.blank(all).equals(all)) {
                    writes.add(() -> blankMentions(person, run.id(), events));
                }
            }
            if (!writes.isEmpty()) {
                transactions.run(() -> writes.forEach(Runnable::run));
            }
            count.addAndGet(writes.size());
        });
        return new Result(count.get(), documents);
    }

    /** For a run with no payment. One that is about someone else too may still be answered, so it is not theirs. */
    private static boolean isAbout(Person person, JsonNode events, Set<String> theirIds) {
        String references = events.at("/0/data/request") + " "
                + events.valueStream()
                        .map(event -> event.at("/data/run_id").asString(""))
                        .toList();
        return ID.matcher(references).results().anyMatch(id -> theirIds.contains(id.group()))
                || (person.isMentionedIn(events) && !person.isAboutOthers(events));
    }

    private void blankMentions(Person person, String runId, List<Events> events) {
        events.forEach(
                some -> jdbc.sql("update run_events set events = ?, compressed = null where run_id = ? and id = ?")
                        .params(Json.write(person.blank(some.list())), runId, some.id())
                        .update());
        Run run = runs.find(runId).orElseThrow();
        JsonNode first = person.blank(events.get(0).list());
        jdbc.sql("update runs set goal = ?, decision = ?, search_text = ? where id = ?")
                .param(run.goal() == null ? null : person.blank(run.goal()))
                .param(
                        run.decision() == null
                                ? null
                                : Json.write(person.blank(Json.MAPPER.<JsonNode>valueToTree(run.decision()))))
                .param(run.paymentId() != null ? null : StoredEvents.searchTextOf(first))
                .param(runId)
                .update();
    }

    private void eachPage(Person.Kind owner, Consumer<List<StoredRun>> work) {
        for (List<StoredRun> page = pageBefore(owner, null);
                !page.isEmpty();
                page = pageBefore(owner, page.get(page.size() - 1).id())) {
            work.accept(page);
        }
    }

    private List<StoredRun> pageBefore(Person.Kind owner, @Nullable String before) {
        return new Where()
                .and("id < ?", before)
                .select(
                        jdbc,
                        "select id, payment_id, (select " + EnumNames.of(owner)
                                + " from payments where id = payment_id) as owner from runs",
                        "order by id desc limit " + PAGE)
                .query((row, n) ->
                        new StoredRun(row.getString("id"), row.getString("payment_id"), row.getString("owner")))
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
