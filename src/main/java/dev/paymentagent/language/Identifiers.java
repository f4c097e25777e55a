package dev.paymentagent.language;

import dev.paymentagent.payment.InvalidInputException;

/** The rule for the ids and names that people choose for payees, budgets and callers. */
public final class Identifiers {

    private Identifiers() {}

    public static String checked(String field, String id) {
        if (!id.matches("[A-Za-z0-9][A-Za-z0-9_.-]{0,63}")) {
            throw new InvalidInputException(field + " must be up to 64 letters, digits, dots, hyphens or underscores");
        }
        if (CardNumbers.writtenAsCardIn(id)) {
            throw new InvalidInputException(field + " " + NoCardNumber.RULE);
        }
        return id;
    }
}
