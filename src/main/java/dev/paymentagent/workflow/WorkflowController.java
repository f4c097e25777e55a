package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.processing.ErrorDetail;
import dev.paymentagent.processing.PaymentResult;
import dev.paymentagent.support.ErrorCode;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Query;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class WorkflowController {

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
    ResponseEntity<byte[]> start(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        WorkflowService.Started started =
                workflows.start(parser.parse(caller, Bodies.idempotencyKey(request), Bodies.json(request)));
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
    ResponseEntity<byte[]> list(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Query query = new Query(request, "limit", "cursor");
        String cursor = query.cursor(Workflow.ID_PREFIX);
        return Responses.ok(
                query.page(limit -> workflows.list(caller, cursor, limit), Workflow::id, presenter::present));
    }

    @PostMapping("/workflows/{id}/cancel")
    ResponseEntity<byte[]> cancel(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Bodies.requireNoFields(request, "workflow");
        Workflow workflow = workflows.cancel(caller, id);
        return workflow.cancelled()
                ? Responses.ok(presenter.present(workflow))
                : Responses.ofProblem(wrongState(workflow, "The workflow has already ended."));
    }

    @PostMapping("/workflows/{id}/rollback")
    ResponseEntity<byte[]> rollBack(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Bodies.requireNoFields(request, "workflow");
        Workflow workflow = workflows.getOwn(caller, id);
        return workflow.mayStartSteps()
                ? Responses.ofProblem(wrongState(workflow, "The workflow is still running. Cancel it first."))
                : Responses.ok(presenter.present(rollbacks.rollBack(caller, workflow)));
    }

    private PaymentResult wrongState(Workflow workflow, String detail) {
        return new PaymentResult.RequestProblem(
                ErrorDetail.of(ErrorCode.WRONG_STATE, detail),
                presenter.present(workflow).charged(),
                workflow.ended());
    }
}
