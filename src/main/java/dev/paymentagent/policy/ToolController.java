package dev.paymentagent.policy;

import dev.paymentagent.agent.api.Tool;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.caller.CallerRegistry;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.JsonFields;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.web.Bodies;
import dev.paymentagent.support.web.Responses;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
class ToolController {

    private static final Logger log = LoggerFactory.getLogger(ToolController.class);

    private final ToolSwitchRepository switches;
    private final CallerRegistry callers;

    ToolController(ToolSwitchRepository switches, CallerRegistry callers) {
        this.switches = switches;
        this.callers = callers;
    }

    @GetMapping("/tools")
    ResponseEntity<byte[]> list() {
        return Responses.ok(Map.of(
                "data", Arrays.stream(Tool.values()).map(switches::stateOf).toList()));
    }

    @PutMapping("/tools/{name}")
    ResponseEntity<byte[]> put(
            @AuthenticationPrincipal Caller operator, @PathVariable String name, HttpServletRequest request) {
        Tool tool = Tool.named(name).orElseThrow(() -> RefusedException.notFound("tool"));
        JsonFields fields = JsonFields.of(Bodies.json(request), "enabled", "caller");
        boolean enabled = fields.requiredBoolean("enabled");
        String caller = fields.text("caller");
        // A misspelt name must not look as if it had stopped someone. A former caller's switch can still be cleared.
        if (caller != null
                && callers.named(caller).isEmpty()
                && !switches.stateOf(tool).disabledFor().contains(caller)) {
            throw new InvalidInputException(
                    "caller must be one of " + String.join(", ", new TreeSet<>(callers.names())));
        }
        switches.set(tool, caller, enabled);
        log.warn(
                "{} switched {} {} for {}",
                operator.name(),
                tool.toolName(),
                enabled ? "on" : "off",
                caller == null ? "everyone" : caller);
        return Responses.ok(switches.stateOf(tool));
    }
}
