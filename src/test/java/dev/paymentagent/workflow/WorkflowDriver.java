package dev.paymentagent.workflow;

import dev.paymentagent.caller.Caller;
import dev.paymentagent.web.RequestReader;
import org.springframework.web.ErrorResponseException;
import tools.jackson.databind.JsonNode;

/** Calls the workflow routes below HTTP, for the simulation. */
public final class WorkflowDriver {

    private final WorkflowController routes;

    WorkflowDriver(WorkflowController routes) {
        this.routes = routes;
    }

    public void start(Caller caller, String key, JsonNode body) {
        routes.startWorkflow(caller, key, RequestReader.bind(body, WorkflowRequest.class));
    }

    /** @param action retry, cancel or rollback. Returns false if the workflow's state does not allow it */
    public boolean change(Caller caller, String id, String action) {
        try {
            switch (action) {
                case "retry" -> routes.retryWorkflow(caller, id, new WorkflowController.ShownState(null));
                case "cancel" -> routes.cancelWorkflow(caller, id, null);
                default -> routes.rollBackWorkflow(caller, id, new WorkflowController.ShownState(null));
            }
            return true;
        } catch (ErrorResponseException wrongState) {
            return false;
        }
    }
}
