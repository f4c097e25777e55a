package dev.paymentagent.benchmark;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** A loopback server with a thread for each connection. Unlike the tests' fakes, it keeps no requests. */
abstract class Stub implements AutoCloseable {

    private final ServerSocket listener;
    private final AtomicLong calls = new AtomicLong();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "stub");
        thread.setDaemon(true);
        return thread;
    });
    private volatile Duration delay = Duration.ZERO;

    Stub() throws IOException {
        listener = new ServerSocket(0, 4096, InetAddress.getByName("127.0.0.1"));
        threads.execute(this::accept);
    }

    abstract String answer(Message request);

    String url() {
        return "http://127.0.0.1:" + listener.getLocalPort();
    }

    void delayEachCall(Duration time) {
        delay = time;
    }

    /** The number of requests since the last call. */
    long takeCalls() {
        return calls.getAndSet(0);
    }

    @Override
    public void close() throws IOException {
        listener.close();
        threads.shutdown();
    }

    private void accept() {
        try {
            while (true) {
                Socket connection = listener.accept();
                threads.execute(() -> converse(connection));
            }
        } catch (IOException closed) {
            // The case is over.
        }
    }

    private void converse(Socket connection) {
        try (connection) {
            connection.setTcpNoDelay(true);
            Message.Lines in = new Message.Lines(connection.getInputStream());
            while (true) {
                Message request = Message.read(in);
                long due = System.nanoTime() + delay.toNanos();
                calls.incrementAndGet();
                byte[] reply = Message.write("HTTP/1.1 200 OK", answer(request));
                while (due - System.nanoTime() > 0) {
                    LockSupport.parkNanos(due - System.nanoTime());
                }
                connection.getOutputStream().write(reply);
            }
        } catch (IOException hungUp) {
            // Pools close the connections that they no longer need.
        }
    }
}
