package dev.paymentagent.agent.springai;

import org.jspecify.annotations.Nullable;

/**
 * The model that is used when none is named. Spring AI's own default is not used, because it outlives the model.
 * docs/models.md gives the source and date of this choice.
 */
final class DefaultModel {

    static final String NAME = "gpt-6-luna";

    /** OpenAI's chat completions take tools for this model only while it does not reason. */
    private static final String REASONING_EFFORT = "none";

    private DefaultModel() {}

    /** The effort to send, or null for none. A setting that is present but empty sends none. */
    static @Nullable String reasoningEffort(String model, @Nullable String configured) {
        if (configured == null) {
            return model.equals(NAME) ? REASONING_EFFORT : null;
        }
        return configured.isBlank() ? null : configured.strip();
    }
}
