package dev.paymentagent.database;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.SettingException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stops a second process from using a SQLite database. The operating system releases the lock on any exit. */
final class FolderLock implements AutoCloseable {

    // Closing any channel on a file releases the whole process's lock, so a locked file must not be opened again.
    private static final Set<Path> LOCKED_BY_THIS_PROCESS = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    private FolderLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static FolderLock acquire(Path database) throws IOException {
        Path folder = requireNonNull(database.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        Path file = folder.toRealPath().resolve(database.getFileName() + ".lock");
        if (!LOCKED_BY_THIS_PROCESS.add(file)) {
            throw inUse(folder);
        }
        try {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw inUse(folder);
            }
            return new FolderLock(file, channel);
        } catch (IOException | RuntimeException failure) {
            LOCKED_BY_THIS_PROCESS.remove(file);
            throw failure;
        }
    }

    private static SettingException inUse(Path folder) {
        return new SettingException("Another payment-agent is using " + folder.normalize()
                + ". Stop it, choose another payments.data-dir, or set spring.datasource.url to PostgreSQL"
                + " to run several.");
    }

    @Override
    public void close() throws IOException {
        if (channel.isOpen()) {
            channel.close();
            LOCKED_BY_THIS_PROCESS.remove(file);
        }
    }
}
