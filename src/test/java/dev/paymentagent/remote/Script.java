package dev.paymentagent.remote;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Replies handed out in order. The last one repeats. */
public final class Script<T> implements Supplier<T> {

    private final List<T> replies;
    private final AtomicInteger next = new AtomicInteger();

    public Script(List<T> replies) {
        this.replies = replies;
    }

    @Override
    public T get() {
        return replies.get(next.getAndUpdate(index -> Math.min(index + 1, replies.size() - 1)));
    }
}
