package dev.paymentagent.web;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.api.Documents;
import dev.paymentagent.api.Reads;
import dev.paymentagent.cashier.Pauses;
import dev.paymentagent.ledger.Run;
import dev.paymentagent.ledger.RunLog;
import dev.paymentagent.run.Budget;
import dev.paymentagent.run.Code;
import dev.paymentagent.run.Fields;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.run.Thresholds;
import dev.paymentagent.settings.Caller;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class RunController {

    private final Reads reads;
    private final RunLog runLog;

    private final Pauses pauses;
    private final Documents documents;

    RunController(Reads reads, RunLog runLog, Pauses pauses, Documents documents) {
        this.reads = reads;
        this.runLog = runLog;
        this.pauses = pauses;
        this.documents = documents;
    }

    @GetMapping("/runs/{id}")
    ResponseEntity<byte[]> get(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        Map<String, @Nullable Object> document = documents.run(reads.run(caller, id));
        document.put("events", runLog.events(id));
        return Responses.ok(document);
    }

    @GetMapping("/runs")
    ResponseEntity<byte[]> list(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Query query = new Query(request, "breaker", "outcome", "from", "to", "limit", "cursor");
        RunLog.Filter filter = new RunLog.Filter(
                caller.confinedTo(),
                query.text("breaker"),
                Optional.ofNullable(query.text("outcome"))
                        .map(word -> word.toLowerCase(Locale.ROOT))
                        .orElse(null),
                query.instant("from"),
                query.instant("to"),
                query.cursor("run"));
        return Responses.ok(query.page(limit -> reads.runs(filter, limit), Run::id, documents::run));
    }

    @GetMapping("/runs/patterns")
    ResponseEntity<byte[]> patterns(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Query query = new Query(request, "from", "to");
        return Responses.ok(
                Map.of("data", reads.patterns(caller.confinedTo(), query.instant("from"), query.instant("to"))));
    }

    @PostMapping("/runs/{id}/resume")
    ResponseEntity<byte[]> resume(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Fields fields = Fields.of(Bodies.optionalJson(request), "more_cost_usd", "more_tokens");
        Budget usual = Thresholds.DEFAULTS.budget();
        Budget more = new Budget(
                requireNonNullElse(fields.positive("more_cost_usd"), usual.costUsd()),
                requireNonNullElse(fields.whole("more_tokens"), usual.tokens()));
        return Responses.ofAttempt(pauses.resume(caller, reads.run(caller, id), more), documents);
    }

    @PostMapping("/runs/{id}/cancel")
    ResponseEntity<byte[]> cancel(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Bodies.requireNoFields(request, "run");
        Run run = reads.run(caller, id);
        if (!run.origin().caller().equals(caller.name())) {
            throw new RefusedException(Code.FORBIDDEN, "Only the caller that started a run can cancel it.");
        }
        return Responses.ofChange(pauses.cancel(caller.name(), run), documents);
    }
}
