package dev.paymentagent.ledger;

import dev.paymentagent.agent.api.Limits;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.payee.PayeeEntry;
import org.jspecify.annotations.Nullable;

/**
 * What a payment's caller may do, as it was read for one commit.
 *
 * @param limits in the payment's currency
 * @param capped whether the limits for one payment and for one day apply. They always do to a charge
 * @param payee null for a refund, and for a payment to the merchant
 */
record Authority(
        Caller caller,
        Limits limits,
        boolean capped,
        @Nullable PayeeEntry payee) {}
