package dev.paymentagent.provider.sandbox;

class InMemorySandboxTest extends SandboxContract {

    private final SandboxProvider sandbox = SandboxProvider.inMemory(clock);

    @Override
    protected SandboxProvider provider() {
        return sandbox;
    }
}
