package dev.paymentagent.caller;

import java.time.Instant;

/** Who suspended a caller, why and when. */
public record Suspension(String by, String reason, Instant at) {}
