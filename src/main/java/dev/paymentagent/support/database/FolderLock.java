package dev.paymentagent.support.database;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.SettingException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps a second process off a SQLite database. The operating system frees it however the process ends. */
final class FolderLock implements AutoCloseable {

    // Closing any channel on a file frees the process's lock on it, so a second user here must not even open one.
    private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

    private final Path file;
    private final FileChannel channel;

    FolderLock(Path database) throws IOException {
        Path folder = requireNonNull(database.toAbsolutePath().getParent());
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        file = folder.toRealPath().resolve(database.getFileName() + ".lock");
        if (!HELD_HERE.add(file)) {
            throw inUse(folder);
        }
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw inUse(folder);
            }
        } catch (IOException | RuntimeException failure) {
            HELD_HERE.remove(file);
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
            HELD_HERE.remove(file);
        }
    }
}
