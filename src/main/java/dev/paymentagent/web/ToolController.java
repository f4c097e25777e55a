package dev.paymentagent.web;

import dev.paymentagent.ledger.ToolSwitches;
import dev.paymentagent.run.Fields;
import dev.paymentagent.run.RefusedException;
import dev.paymentagent.run.Tool;
import dev.paymentagent.settings.Caller;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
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

    private record ToolState(String name, boolean enabled) {}

    private final ToolSwitches switches;

    ToolController(ToolSwitches switches) {
        this.switches = switches;
    }

    @GetMapping("/tools")
    ResponseEntity<byte[]> list() {
        List<Tool> disabled = switches.disabled();
        return Responses.ok(Map.of(
                "data",
                Arrays.stream(Tool.values())
                        .map(tool -> new ToolState(tool.toolName(), !disabled.contains(tool)))
                        .toList()));
    }

    @PutMapping("/tools/{name}")
    ResponseEntity<byte[]> put(
            @AuthenticationPrincipal Caller caller, @PathVariable String name, HttpServletRequest request) {
        Tool tool = Tool.named(name).orElseThrow(() -> RefusedException.notFound("tool"));
        boolean enabled = Fields.of(Bodies.json(request), "enabled").requiredBoolean("enabled");
        switches.set(tool, enabled);
        log.warn("{} switched {} {}", caller.name(), tool.toolName(), enabled ? "on" : "off");
        return Responses.ok(new ToolState(tool.toolName(), enabled));
    }
}
