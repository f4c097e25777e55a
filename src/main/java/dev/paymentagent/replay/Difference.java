package dev.paymentagent.replay;

import org.jspecify.annotations.Nullable;

public record Difference(
        String field, @Nullable Object recorded, @Nullable Object replayed) {}
