package dev.paymentagent.settings;

public enum Role {
    CLIENT,
    APPROVER,
    OPERATOR
}
