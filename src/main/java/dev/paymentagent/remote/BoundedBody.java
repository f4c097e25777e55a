package dev.paymentagent.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** Collects a body as text, and drops the connection as soon as the body passes a limit. */
final class BoundedBody implements BodySubscriber<String> {

    static final class TooLargeException extends IOException {}

    private final BodySubscriber<String> text = BodySubscribers.ofString(UTF_8);
    private Flow.@Nullable Subscription subscription;
    private long bytesLeft;

    BoundedBody(int maxBytes) {
        this.bytesLeft = maxBytes;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        this.subscription = subscription;
        text.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            bytesLeft -= buffer.remaining();
        }
        if (bytesLeft >= 0) {
            text.onNext(buffers);
        } else {
            text.onError(new TooLargeException());
            requireNonNull(subscription).cancel();
        }
    }

    @Override
    public void onError(Throwable failure) {
        text.onError(failure);
    }

    @Override
    public void onComplete() {
        text.onComplete();
    }

    @Override
    public CompletionStage<String> getBody() {
        return text.getBody();
    }
}
