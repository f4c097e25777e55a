package dev.paymentagent.admission;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;

/** What an admitted request holds until it ends: its place, its turn, and any share of the memory for large bodies. */
public final class Ticket implements AutoCloseable {

    /** The name of the request attribute that holds it. */
    public static final String ATTRIBUTE = Ticket.class.getName();

    private static final int KB = 1024;
    private static final Duration MAX_WAIT_FOR_MEMORY = Duration.ofSeconds(5);

    /** A body needs several times its size while it is parsed, so large ones share a sixteenth of the heap. The largest always fits. */
    private static final Semaphore FREE_KB =
            new Semaphore((int) Math.max(15 * KB, Runtime.getRuntime().maxMemory() / 16 / KB));

    private final Admission admission;
    private final String caller;
    private int heldKb;

    Ticket(Admission admission, String caller) {
        this.admission = admission;
        this.caller = caller;
    }

    /** Makes a remote call, and lets the caller's next request start meanwhile. Outside a request, it only makes the call. */
    public static <T> T whileWaiting(Supplier<T> call) {
        Optional<Ticket> ticket = current();
        ticket.ifPresent(own -> own.admission.setWorking(own, false));
        try {
            return call.get();
        } finally {
            ticket.ifPresent(own -> own.admission.setWorking(own, true));
        }
    }

    /** Returns false if there is no room for this many more bytes of the current request's body. */
    public static boolean reserveMemory(long bytes) {
        return current().map(own -> own.reserve((int) (bytes / KB))).orElse(true);
    }

    @Override
    public void close() {
        FREE_KB.release(heldKb);
        admission.leave(this);
    }

    String caller() {
        return caller;
    }

    private boolean reserve(int kilobytes) {
        try {
            boolean reserved = FREE_KB.tryAcquire(kilobytes, MAX_WAIT_FOR_MEMORY.toMillis(), TimeUnit.MILLISECONDS);
            heldKb += reserved ? kilobytes : 0;
            return reserved;
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private static Optional<Ticket> current() {
        return Optional.ofNullable(RequestContextHolder.getRequestAttributes())
                .map(request -> (Ticket) request.getAttribute(ATTRIBUTE, RequestAttributes.SCOPE_REQUEST));
    }
}
