package dev.paymentagent.run;

/** The way by which a request reached the service. */
public enum Entrance {
    REST,
    PREVIEW,
    MCP,
    WORKFLOW,
    BATCH,
    /** The run was made from the provider's books: by an import, an adoption, or a refund made elsewhere. */
    IMPORT,
    /** The test payment of the {@code check} command. */
    CHECK
}
