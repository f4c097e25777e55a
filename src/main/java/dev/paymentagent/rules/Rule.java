package dev.paymentagent.rules;

import dev.paymentagent.json.EnumNames;
import java.util.Optional;

/** Every rule that can refuse or hold a payment, apart from budgets. A rule's trip is named {@code policy:<rule>}. */
public enum Rule {
    CALLER,
    PAYER,
    PAYEE,
    PAYEES,
    REQUIRE_PAYEE,
    REFUNDS_FOR,
    CHECKOUT_REFUNDS,
    CUSTOMER,
    TOKEN,
    TOOLS,
    TOOL_DISABLED,
    INSTRUCTIONS,
    APPLICATION_FEE,
    CURRENCY,
    PER_PAYMENT,
    PER_DAY,
    REFUNDABLE,
    TRANSFER_REVERSED,
    DECLINES,
    SCHEDULED,
    HELD,
    PAUSED,
    ABANDONED,
    APPROVAL,
    SECOND_APPROVAL,
    COOLING_OFF,
    DUPLICATE,
    RISK;

    public BrakeTrip refuses(Object observed, Object expected, String reason) {
        return trip("rule_broken", observed, expected, BrakeTrip.Action.STOP, reason);
    }

    /** Empty if the rule is kept. */
    Optional<BrakeTrip> refusesUnless(boolean kept, Object observed, Object expected, String reason) {
        return kept ? Optional.empty() : Optional.of(refuses(observed, expected, reason));
    }

    public BrakeTrip holds(String trigger, Object observed, Object expected, String reason) {
        return trip(trigger, observed, expected, BrakeTrip.Action.ESCALATE, reason);
    }

    public BrakeTrip trip(String trigger, Object observed, Object expected, BrakeTrip.Action action, String reason) {
        return BrakeTrip.of(tripName(), trigger, observed, expected, action, reason);
    }

    String tripName() {
        return "policy:" + EnumNames.of(this);
    }
}
