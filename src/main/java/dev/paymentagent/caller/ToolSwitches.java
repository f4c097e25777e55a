package dev.paymentagent.caller;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The tools that an operator has switched off, each with the callers that it is off for. */
public record ToolSwitches(Map<Tool, List<String>> offFor) {

    static final String EVERYONE = "";

    /** {@code enabled} is the switch for everyone. */
    public record State(String name, boolean enabled, List<String> disabledFor) {}

    /** The tools that are off for everyone, or for this caller. */
    public List<Tool> disabledFor(String caller) {
        return offFor.entrySet().stream()
                .filter(off ->
                        off.getValue().contains(EVERYONE) || off.getValue().contains(caller))
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(Tool::toolName))
                .toList();
    }

    State stateOf(Tool tool) {
        List<String> off = offFor.getOrDefault(tool, List.of());
        return new State(
                tool.toolName(),
                !off.contains(EVERYONE),
                off.stream().filter(caller -> !caller.equals(EVERYONE)).toList());
    }
}
