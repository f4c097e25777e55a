package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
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
    private final WorkflowDocuments documents;

    WorkflowController(WorkflowService workflows, RollbackService rollbacks, WorkflowDocuments documents) {
        this.workflows = workflows;
        this.rollbacks = rollbacks;
        this.documents = documents;
    }

    @PostMapping("/workflows")
    ResponseEntity<byte[]> start(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        WorkflowService.Started started = workflows.start(caller, Bodies.idempotencyKey(request), Bodies.json(request));
        ResponseEntity.BodyBuilder response = ResponseEntity.accepted()
                .header(HttpHeaders.LOCATION, "/workflows/" + started.workflow().id());
        if (started.repeated()) {
            response.header("Idempotent-Replayed", "true");
        }
        return Responses.json(response, MediaType.APPLICATION_JSON, documents.of(started.workflow()));
    }

    @GetMapping("/workflows/{id}")
    ResponseEntity<byte[]> get(@AuthenticationPrincipal Caller caller, @PathVariable String id) {
        return Responses.ok(documents.of(workflows.read(caller, id)));
    }

    @GetMapping("/workflows")
    ResponseEntity<byte[]> list(@AuthenticationPrincipal Caller caller, HttpServletRequest request) {
        Query query = new Query(request, "limit", "cursor");
        String cursor = query.cursor(WorkflowService.ID_PREFIX);
        return Responses.ok(query.page(limit -> workflows.list(caller, cursor, limit), Workflow::id, documents::of));
    }

    @PostMapping("/workflows/{id}/cancel")
    ResponseEntity<byte[]> cancel(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Bodies.requireNoFields(request, "workflow");
        Workflow workflow = workflows.cancel(caller, id);
        return workflow.cancelled()
                ? Responses.ok(documents.of(workflow))
                : Responses.ofProblem(documents.wrongState(workflow, "The workflow has already ended."));
    }

    @PostMapping("/workflows/{id}/rollback")
    ResponseEntity<byte[]> rollBack(
            @AuthenticationPrincipal Caller caller, @PathVariable String id, HttpServletRequest request) {
        Bodies.requireNoFields(request, "workflow");
        Workflow workflow = workflows.own(caller, id);
        return workflow.mayStartSteps()
                ? Responses.ofProblem(documents.wrongState(workflow, "The workflow is still running. Cancel it first."))
                : Responses.ok(rollbacks.rollBack(caller, workflow));
    }
}
