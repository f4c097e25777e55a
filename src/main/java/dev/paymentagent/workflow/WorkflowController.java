package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.web.ApiProblem;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.IdempotencyKeyHeader;
import dev.paymentagent.support.web.NoFields;
import dev.paymentagent.support.web.Page;
import dev.paymentagent.support.web.PageLimit;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.constraints.Pattern;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class WorkflowController {

    record WorkflowQuery(
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = Workflow.ID_PREFIX + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    private final WorkflowService workflows;
    private final RollbackService rollbacks;
    private final WorkflowParser parser;
    private final WorkflowPresenter presenter;

    WorkflowController(
            WorkflowService workflows, RollbackService rollbacks, WorkflowParser parser, WorkflowPresenter presenter) {
        this.workflows = workflows;
        this.rollbacks = rollbacks;
        this.parser = parser;
        this.presenter = presenter;
    }

    @PostMapping("/workflows")
    ResponseEntity<byte[]> start(
            @AuthenticationPrincipal Caller caller,
            @IdempotencyKeyHeader @Nullable String key,
            HttpServletRequest request) {
        WorkflowService.Started started = workflows.start(parser.parse(caller, key, Bodies.json(request)));
        ResponseEntity.BodyBuilder response = ResponseEntity.accepted()
                .header(HttpHeaders.LOCATION, "/workflows/" + started.workflow().id());
        if (started.replayed()) {
            response.header("Idempotent-Replayed", "true");
        }
        return Responses.json(response, MediaType.APPLICATION_JSON, presenter.present(started.workflow()));
    }

    @GetMapping("/workflows/{id}")
    ResponseEntity<byte[]> get(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return Responses.ok(presenter.present(workflows.get(caller, id)));
    }

    @GetMapping("/workflows")
    ResponseEntity<byte[]> list(@AuthenticationPrincipal Caller caller, @ParameterObject WorkflowQuery query) {
        return Responses.ok(Page.of(
                query.limit(),
                limit -> workflows.list(caller, query.cursor(), limit),
                Workflow::id,
                presenter::present));
    }

    @PostMapping("/workflows/{id}/cancel")
    ResponseEntity<byte[]> cancel(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) NoFields body) {
        Workflow workflow = workflows.cancel(caller, id);
        if (!workflow.cancelled()) {
            throw wrongState(workflow, "The workflow has already ended.").toException();
        }
        return Responses.ok(presenter.present(workflow));
    }

    @PostMapping("/workflows/{id}/rollback")
    ResponseEntity<byte[]> rollBack(
            @AuthenticationPrincipal Caller caller,
            @PathVariable String id,
            @RequestBody(required = false) NoFields body) {
        Workflow workflow = workflows.getOwn(caller, id);
        if (workflow.mayStartSteps()) {
            throw wrongState(workflow, "The workflow is still running. Cancel it first.")
                    .toException();
        }
        return Responses.ok(presenter.present(rollbacks.rollBack(caller, workflow)));
    }

    private ApiProblem wrongState(Workflow workflow, String detail) {
        return new ApiProblem(
                ErrorCode.WRONG_STATE, detail, presenter.present(workflow).charged(), workflow.ended());
    }
}
