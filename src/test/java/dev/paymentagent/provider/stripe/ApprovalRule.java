package dev.paymentagent.provider.stripe;

/**
 * Holds a request for one of Stripe's own users, and carries it out once they approve. This rests on
 * docs.stripe.com/account/approvals, which does not give the reply's HTTP status.
 */
public final class ApprovalRule implements Fault {

    private final int status;
    private volatile Call held;

    public ApprovalRule(int status) {
        this.status = status;
    }

    @Override
    public FakeReply apply(Call call) {
        held = call;
        return FakeReply.invalid(status, "approval_required");
    }

    public void approve() {
        held.execute();
    }
}
