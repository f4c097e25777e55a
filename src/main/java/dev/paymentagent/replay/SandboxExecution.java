package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.decision.Intent;
import dev.paymentagent.decision.Outcome;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.provider.sandbox.SandboxStatus;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Executes an outcome in a new in-memory sandbox, and reports what that sandbox then holds. */
final class SandboxExecution {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    private SandboxExecution() {}

    static SandboxStatus of(@Nullable Outcome outcome, Clock clock) {
        SandboxProvider sandbox = SandboxProvider.inMemory(clock);
        if (outcome instanceof Outcome.Pay pay) {
            Intent intent = pay.intent();
            // The sandbox starts empty, so a refund needs a charge first.
            Movement charge = movement("pay_charge", PaymentKind.CHARGE, intent, null);
            String chargeId = requireNonNull(sandbox.prepare(charge, TIMEOUT).providerId());
            sandbox.confirm(charge.withProviderId(chargeId), TIMEOUT);
            if (intent.kind() == PaymentKind.REFUND) {
                sandbox.refund(movement("pay_refund", PaymentKind.REFUND, intent, chargeId), TIMEOUT);
            }
        }
        return sandbox.status();
    }

    private static Movement movement(String id, PaymentKind kind, Intent intent, @Nullable String chargeId) {
        String account = intent.payee() == null ? null : intent.payee().account();
        return new Movement(id, kind, intent.money(), SandboxProvider.DEFAULT_PAYER, account, null, chargeId, Map.of());
    }
}
