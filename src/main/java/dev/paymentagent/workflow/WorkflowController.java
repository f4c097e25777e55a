package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.ledger.RestoreHold;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.ApiProblem;
import dev.paymentagent.web.IdempotencyKeyHeader;
import dev.paymentagent.web.NoFields;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.Pattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "workflows")
class WorkflowController {

    /** A page ends early once its workflows have this many steps and events. */
    private static final int FULL_PAGE = 5000;

    record ShownState(
            @Schema(description = "The workflow's state_token as you saw it. If it has changed, the reply is 409.")
            @Nullable
            String stateToken) {}

    record WorkflowQuery(
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = Workflow.ID_PREFIX + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    private final WorkflowPlanner planner;
    private final WorkflowService workflows;
    private final RollbackService rollbacks;
    private final WorkflowPresenter presenter;
    private final RestoreHold hold;

    WorkflowController(
            WorkflowPlanner planner,
            WorkflowService workflows,
            RollbackService rollbacks,
            WorkflowPresenter presenter,
            RestoreHold hold) {
        this.planner = planner;
        this.workflows = workflows;
        this.rollbacks = rollbacks;
        this.presenter = presenter;
        this.hold = hold;
    }

    @PostMapping("/workflows")
    @Operation(summary = "Start a graph of up to 100 payments (client)")
    @ApiResponse(responseCode = "202", description = "The workflow.")
    ResponseEntity<WorkflowResponse> startWorkflow(
            @AuthenticationPrincipal Caller caller,
            @IdempotencyKeyHeader @Nullable String key,
            @Valid @RequestBody WorkflowRequest request) {
        WorkflowService.Started started = workflows.start(planner.plan(caller, key, request));
        ResponseEntity.BodyBuilder response = ResponseEntity.accepted()
                .header(HttpHeaders.LOCATION, "/workflows/" + started.workflow().id());
        if (started.replayed()) {
            response.header(IdempotencyKeyHeader.REPLAYED, "true");
        }
        return response.body(presenter.present(started.workflow()));
    }

    @GetMapping("/workflows/{id}")
    @Operation(summary = "Get a workflow with its steps")
    WorkflowResponse getWorkflow(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return presenter.present(workflows.get(caller, id));
    }

    @GetMapping("/workflows")
    @Operation(summary = "List workflows, newest first")
    Page<WorkflowResponse> listWorkflows(@AuthenticationPrincipal Caller caller, @ParameterObject WorkflowQuery query) {
        Page<String> ids =
                Page.of(query.limit(), limit -> workflows.newestIds(caller, query.cursor(), limit), id -> id, id -> id);
        List<WorkflowResponse> page = new ArrayList<>();
        int size = 0;
        for (String id : ids.data()) {
            if (size >= FULL_PAGE) {
                return new Page<>(page, page.get(page.size() - 1).id());
            }
            WorkflowResponse workflow = getWorkflow(caller, id);
            page.add(workflow);
            size += workflow.size();
        }
        return new Page<>(page, ids.nextCursor());
    }

    @PostMapping("/workflows/{id}/cancel")
    @Operation(summary = "Stop your workflow, refunding nothing (client, or an operator after a restore)")
    WorkflowResponse cancelWorkflow(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) NoFields body) {
        if (!caller.mayCancelWorkOf(workflows.get(caller, id).caller(), hold.isOn())) {
            throw WorkflowService.notOwn();
        }
        Workflow workflow = workflows.cancel(caller.name(), id);
        if (!workflow.cancelled()) {
            throw wrongState(workflow, "The workflow has already ended.");
        }
        return presenter.present(workflow);
    }

    @PostMapping("/workflows/{id}/retry")
    @ResponseStatus(HttpStatus.ACCEPTED)
    @Operation(summary = "Run your workflow's failed and skipped steps again, and never a paid one (client)")
    WorkflowResponse retryWorkflow(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) ShownState request) {
        Workflow before = workflows.getOwn(caller, id);
        if (rollbacks.differsFrom(before, request.stateToken())) {
            throw wrongState(before, "It has changed since it was shown, so nothing was run again. Look at it again.");
        }
        if (before.status() == Workflow.Status.SUCCEEDED) {
            throw wrongState(before, "Every step has succeeded, so there is nothing to retry.");
        }
        Workflow workflow = workflows.retry(caller, id);
        workflow.objectionToRetry().ifPresent(why -> {
            throw wrongState(workflow, why);
        });
        return presenter.present(workflow);
    }

    @PostMapping("/workflows/{id}/rollback")
    @Operation(summary = "Refund what your ended workflow charged; safe to repeat (client)")
    WorkflowResponse rollBackWorkflow(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) ShownState request) {
        Workflow workflow = workflows.getOwn(caller, id);
        if (hold.isOn()) {
            throw new RefusedException(ErrorCode.RESTORING, RestoreHold.REASON);
        }
        if (rollbacks.differsFrom(workflow, request.stateToken())) {
            throw wrongState(
                    workflow,
                    "Its payments have changed since it was shown, so nothing was refunded. Look at it again.");
        }
        if (workflow.mayStartSteps()) {
            throw wrongState(workflow, "The workflow is still running. Cancel it first.");
        }
        return presenter.present(rollbacks.rollBack(caller, workflow));
    }

    private RuntimeException wrongState(Workflow workflow, String detail) {
        return new ApiProblem(
                        ErrorCode.WRONG_STATE,
                        detail,
                        presenter.present(workflow).charged(),
                        workflow.ended())
                .toException();
    }
}
