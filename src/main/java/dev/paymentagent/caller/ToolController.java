package dev.paymentagent.caller;

import dev.paymentagent.audit.Actor;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** The switches by which an operator stops the use of a tool. */
@RestController
@Tag(name = "operations")
class ToolController {

    private static final Logger log = LoggerFactory.getLogger(ToolController.class);

    /** @param caller null switches the tool for everyone */
    record ToolSwitch(@NotNull Boolean enabled, @Nullable String caller) {}

    /** @param enabled for everyone or, in the reply to a switch for one caller, for that caller */
    record ToolResponse(String name, boolean enabled, List<String> disabledFor) {}

    record Tools(List<ToolResponse> data) {}

    private final CallerService service;
    private final CallerRegistry callers;

    ToolController(CallerService service, CallerRegistry callers) {
        this.service = service;
        this.callers = callers;
    }

    /** Runs before the body is read, so that an unknown tool is a 404 whatever was sent. */
    @ModelAttribute
    void requireKnownTool(@PathVariable(required = false) @Nullable String name) {
        if (name != null && Tool.named(name).isEmpty()) {
            throw RefusedException.notFound("tool");
        }
    }

    @GetMapping("/tools")
    @Operation(summary = "Which tools are switched on (operator)")
    Tools listTools() {
        return new Tools(Arrays.stream(Tool.values()).map(this::stateOf).toList());
    }

    @PutMapping("/tools/{name}")
    @Operation(summary = "Switch a tool on or off, for everyone or for one caller (operator)")
    ToolResponse switchTool(
            @AuthenticationPrincipal Caller operator,
            @PathVariable String name,
            @RequestParam(required = false) @Nullable String reason,
            @Valid @RequestBody ToolSwitch request) {
        Tool tool = Tool.named(name).orElseThrow();
        String caller = request.caller();
        // A misspelt name must not look as if it had stopped someone. A former caller's switch can still be cleared.
        if (caller != null
                && callers.named(caller).isEmpty()
                && !stateOf(tool).disabledFor().contains(caller)) {
            throw new InvalidInputException("caller must be one of "
                    + callers.recent().all().stream()
                            .limit(50)
                            .map(Caller::name)
                            .collect(Collectors.joining(", ")));
        }
        service.switchTool(Actor.of(operator.name(), reason), tool, caller, request.enabled());
        log.warn(
                "{} switched {} {} for {}",
                operator.name(),
                name,
                request.enabled() ? "on" : "off",
                caller == null ? "everyone" : caller);
        ToolResponse state = stateOf(tool);
        return new ToolResponse(
                state.name(),
                state.enabled() && (caller == null || !state.disabledFor().contains(caller)),
                state.disabledFor());
    }

    private ToolResponse stateOf(Tool tool) {
        ToolSwitches.State state = callers.current().switches().stateOf(tool);
        return new ToolResponse(state.name(), state.enabled(), state.disabledFor());
    }
}
