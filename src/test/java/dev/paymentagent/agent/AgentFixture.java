package dev.paymentagent.agent;

import dev.paymentagent.decision.AgentCall;
import dev.paymentagent.decision.AgentReply;
import dev.paymentagent.payment.Money;
import dev.paymentagent.payment.PaymentKind;
import dev.paymentagent.testing.FakeClock;
import java.math.BigDecimal;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.mock.env.MockEnvironment;

/** A real RiskAgentClient that knows one FakeAgent, named "risk". */
abstract class AgentFixture {

    static final Duration PATIENT = Duration.ofSeconds(30);
    static final AgentReply ALLOWED = new AgentReply(AgentReply.Verdict.ALLOW, new BigDecimal(7), null, null);

    @AutoClose
    final FakeAgent agent = new FakeAgent();

    final FakeClock clock = new FakeClock();
    final MockEnvironment settings = new MockEnvironment()
            .withProperty("payments.agents.risk.url", agent.url())
            .withProperty("payments.agents.risk.timeout", "30s");

    RiskAgentClient agents() {
        return new RiskAgentClient(Binder.get(settings).bindOrCreate("payments", RiskAgentSettings.class), clock);
    }

    AgentReply ask() {
        return agents().ask(call("dana", PATIENT));
    }

    static AgentCall call(String payee, Duration timeout) {
        return new AgentCall("risk", "shop", PaymentKind.CHARGE, Money.of("50", "USD"), payee, timeout, "cus_shop");
    }

    static AgentReply failed(String cause) {
        return AgentReply.without(AgentReply.Verdict.FAILED, cause);
    }

    static AgentReply noVerdict(String cause) {
        return AgentReply.without(AgentReply.Verdict.NO_VERDICT, cause);
    }
}
