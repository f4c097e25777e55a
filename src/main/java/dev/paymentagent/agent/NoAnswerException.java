package dev.paymentagent.agent;

import dev.paymentagent.decision.ModelReply;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries a failed reply from the transport through the OpenAI SDK and Spring AI, which can only pass on exceptions. */
final class NoAnswerException extends RuntimeException {

    private final transient ModelReply reply;

    NoAnswerException(ModelReply.Failure failure, ModelReply.@Nullable Usage usage) {
        super(failure.detail(), null, false, false);
        this.reply = new ModelReply("", List.of(), usage, false, failure);
    }

    NoAnswerException(ModelReply.Cause cause, String detail) {
        this(new ModelReply.Failure(cause, detail, null), null);
    }

    ModelReply reply() {
        return reply;
    }
}
