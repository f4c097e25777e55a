package dev.paymentagent.replay;

import org.jspecify.annotations.Nullable;

/** One field in which a replay differs from its recording. */
public record Difference(
        String field, @Nullable Object recorded, @Nullable Object replayed) {}
