package dev.paymentagent.store;

import static java.util.Objects.requireNonNull;

import dev.paymentagent.payment.SettingException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps a second process off a SQLite database. The operating system frees it however the process ends. */
final class FolderLock implements AutoCloseable {

    private final FileChannel channel;

    FolderLock(Path database) throws IOException {
        Path folder = requireNonNull(database.toAbsolutePath().getParent());
        Files.createDirectories(folder);
        channel = FileChannel.open(Path.of(database + ".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (!acquire()) {
            channel.close();
            throw new SettingException("Another payment-agent is using " + folder.normalize()
                    + ". Stop it, choose another payments.data-dir, or set spring.datasource.url to PostgreSQL"
                    + " to run several.");
        }
    }

    private boolean acquire() throws IOException {
        try {
            return channel.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
