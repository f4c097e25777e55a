package dev.paymentagent.run;

/** The way by which a request reached the service. */
public enum Entrance {
    REST,
    PREVIEW,
    MCP,
    WORKFLOW,
    /** The run was rebuilt from the provider's books by {@code reconcile --import}. */
    IMPORT,
    /** The test payment of the {@code check} command. */
    CHECK
}
