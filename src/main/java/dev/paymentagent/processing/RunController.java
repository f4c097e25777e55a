package dev.paymentagent.processing;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.PaymentFinder;
import dev.paymentagent.payment.ProviderError;
import dev.paymentagent.run.Run;
import dev.paymentagent.run.RunOutcome;
import dev.paymentagent.run.RunQueryService;
import dev.paymentagent.run.RunRepository;
import dev.paymentagent.run.TripRepository;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.constraints.Pattern;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The routes that read runs. */
@RestController
@Tag(name = "runs")
class RunController {

    private static final String FROM = "A time, or a date in payments.time-zone, inclusive.";
    private static final String TO = "A time, or a date in payments.time-zone, exclusive.";

    record RunQuery(
            @Parameter(description = "A brake or circuit that fired.") @Nullable
            String breaker,

            @Nullable String outcome,
            @Nullable String caller,

            @Parameter(
                    description =
                            "A part of its words, reference, invoice number or memo. Or its id, or its payment's.")
            @Nullable
            String q,

            @Parameter(description = FROM) @Nullable Instant from,
            @Parameter(description = TO) @Nullable Instant to,
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = "run" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    record Period(
            @Parameter(description = FROM) @Nullable Instant from,
            @Parameter(description = TO) @Nullable Instant to) {}

    record Patterns(List<TripRepository.Pattern> data) {}

    private final RunQueryService queries;
    private final RunRepository runs;
    private final PaymentQueryService payments;
    private final PaymentFinder finder;

    RunController(RunQueryService queries, RunRepository runs, PaymentQueryService payments, PaymentFinder finder) {
        this.queries = queries;
        this.runs = runs;
        this.payments = payments;
        this.finder = finder;
    }

    @GetMapping("/runs/{id}")
    @Operation(summary = "Get a run with its events")
    RunResponse getRun(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        Run run = queries.get(caller, id);
        return RunResponse.of(
                run,
                providerError(caller, run),
                // The events hold what the caller has spent on other customers.
                caller.token() != null
                        ? List.of()
                        : runs.events(id).stream()
                                .map(event -> EventResponse.of(PayeeRedaction.apply(event, caller.visiblePayees())))
                                .toList());
    }

    @GetMapping("/runs")
    @Operation(summary = "List runs, newest first")
    Page<RunResponse> listRuns(@AuthenticationPrincipal Caller caller, @ParameterObject RunQuery query) {
        String outcome = query.outcome() == null ? null : query.outcome().toLowerCase(Locale.ROOT);
        if (query.caller() != null && !caller.mayRead(query.caller())) {
            return new Page<>(List.of(), null);
        }
        RunRepository.Filter filter = new RunRepository.Filter(
                query.caller() != null ? query.caller() : caller.confinedTo(),
                query.breaker(),
                outcome,
                query.from(),
                query.to(),
                query.cursor(),
                query.q() == null ? null : finder.runsWith(query.q()));
        return Page.of(
                query.limit(),
                limit -> queries.list(filter, limit),
                Run::id,
                run -> RunResponse.of(run, providerError(caller, run), null));
    }

    @GetMapping("/runs/patterns")
    @Operation(summary = "Count the runs in which each brake and circuit fired, most frequent first")
    Patterns countFirings(@AuthenticationPrincipal Caller caller, @ParameterObject Period period) {
        return new Patterns(queries.patterns(caller, period.from(), period.to()));
    }

    private @Nullable ProviderError providerError(Caller caller, Run run) {
        return run.paymentId() == null || run.outcome() == RunOutcome.SUCCEEDED
                ? null
                : payments.get(caller, run.paymentId()).result().providerError();
    }
}
