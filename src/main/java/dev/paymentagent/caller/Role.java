package dev.paymentagent.caller;

public enum Role {
    CLIENT,
    APPROVER,
    OPERATOR,
    ADMIN,
    VIEWER
}
