package dev.paymentagent.benchmark;

import dev.paymentagent.agent.FakeModel;
import java.io.IOException;

/** Calls the payment tool. Shown the tool's result, it repeats that in words, as a model would. */
final class ModelStub extends Stub {

    private static final String PAY =
            FakeModel.Reply.pay("50.00", "USD").response().body();
    private static final String PAID =
            FakeModel.Reply.say(BaselineApplication.PAID).response().body();
    private static final String REFUSED =
            FakeModel.Reply.say(BaselineApplication.UNAVAILABLE).response().body();

    ModelStub() throws IOException {}

    @Override
    String answer(Message request) {
        if (!request.body().contains("\"tool_call_id\"")) {
            return PAY;
        }
        return request.body().contains(BaselineApplication.PAID) ? PAID : REFUSED;
    }
}
