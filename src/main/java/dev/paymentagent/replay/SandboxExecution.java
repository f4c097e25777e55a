package dev.paymentagent.replay;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.agent.api.Intent;
import dev.paymentagent.agent.api.Outcome;
import dev.paymentagent.payment.Movement;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.provider.sandbox.SandboxProvider;
import dev.paymentagent.provider.sandbox.SandboxStatus;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Carries a ruling out in a sandbox of its own, which lives in memory and is then thrown away. */
final class SandboxExecution {
    private static final Duration TIME = Duration.ofSeconds(1);

    private SandboxExecution() {}

    static SandboxStatus of(@Nullable Outcome ruling, Clock clock) {
        SandboxProvider sandbox = SandboxProvider.inMemory(clock);
        if (ruling instanceof Outcome.Pay pay) {
            Intent intent = pay.intent();
            // The books start empty, so a refund too needs a charge first.
            Movement charge = movement("pay_charge", PaymentKind.CHARGE, intent, null);
            String chargeId = requireNonNull(sandbox.prepare(charge, TIME).providerId());
            sandbox.confirm(charge.withProviderId(chargeId), TIME);
            if (intent.kind() == PaymentKind.REFUND) {
                sandbox.refund(movement("pay_refund", PaymentKind.REFUND, intent, chargeId), TIME);
            }
        }
        return sandbox.status();
    }

    private static Movement movement(String id, PaymentKind kind, Intent intent, @Nullable String chargeId) {
        String account = intent.payee() == null ? null : intent.payee().account();
        return new Movement(id, kind, intent.money(), SandboxProvider.DEFAULT_PAYER, account, null, chargeId, Map.of());
    }
}
