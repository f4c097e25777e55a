package dev.paymentagent.circuit;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Spelled in capitals everywhere, as Resilience4j spells it. */
public enum CircuitState {
    @JsonProperty("CLOSED")
    CLOSED,
    @JsonProperty("OPEN")
    OPEN,
    @JsonProperty("HALF_OPEN")
    HALF_OPEN,
    /** Used only when another system's metrics lack a field. */
    @JsonProperty("UNKNOWN")
    UNKNOWN
}
