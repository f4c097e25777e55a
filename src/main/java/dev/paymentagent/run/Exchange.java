package dev.paymentagent.run;

import java.util.List;

/**
 * An earlier turn of the same run, as the model is shown it.
 *
 * @param results one for each call, in order; a turn with no calls has one, a correction sent as a user message
 */
public record Exchange(String text, List<ToolCall> calls, List<String> results) {}
