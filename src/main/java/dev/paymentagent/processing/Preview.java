package dev.paymentagent.processing;

import dev.paymentagent.run.Run;
import org.jspecify.annotations.Nullable;

/** @param similarTo an earlier payment that the previewed one could be a copy of */
public record Preview(Run run, @Nullable String similarTo) {}
