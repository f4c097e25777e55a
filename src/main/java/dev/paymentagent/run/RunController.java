package dev.paymentagent.run;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.agent.api.Budget;
import dev.paymentagent.agent.api.Thresholds;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.Documents;
import dev.paymentagent.processing.Reads;
import dev.paymentagent.processing.approval.PausedRunService;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Query;
import dev.paymentagent.support.web.Responses;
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
    private final RunRepository runs;

    private final PausedRunService pausedRuns;
    private final Documents documents;

    RunController(Reads reads, RunRepository runs, PausedRunService pausedRuns, Documents documents) {
        this.reads = reads;
        this.runs = runs;
        this.pausedRuns = pausedRuns;
        this.documents = documents;
    }

    @GetMapping("/runs/{id}")
    ResponseEntity<byte[]> get(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        Map<String, @Nullable Object> document = documents.run(reads.run(caller, id));
        document.put("events", runs.events(id));
        return Responses.ok(document);
    }

    @GetMapping("/runs")
    ResponseEntity<byte[]> list(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Query query = new Query(request, "breaker", "outcome", "from", "to", "limit", "cursor");
        RunRepository.Filter filter = new RunRepository.Filter(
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
        JsonFields fields = JsonFields.of(Bodies.optionalJson(request), "more_cost_usd", "more_tokens");
        Budget usual = Thresholds.DEFAULTS.budget();
        Budget more = new Budget(
                requireNonNullElse(fields.positive("more_cost_usd"), usual.costUsd()),
                requireNonNullElse(fields.whole("more_tokens"), usual.tokens()));
        return Responses.ofAttempt(pausedRuns.resume(caller, reads.run(caller, id), more), documents);
    }

    @PostMapping("/runs/{id}/cancel")
    ResponseEntity<byte[]> cancel(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Bodies.requireNoFields(request, "run");
        Run run = reads.run(caller, id);
        if (!run.origin().caller().equals(caller.name())) {
            throw new RefusedException(ErrorCode.FORBIDDEN, "Only the caller that started a run can cancel it.");
        }
        return Responses.ofChange(pausedRuns.cancel(caller.name(), run), documents);
    }
}
