package dev.paymentagent.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.paymentagent.payment.SettingException;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderLockTest {

    @TempDir
    Path folder;

    @Test
    void anotherProcessIsKeptOutUntilTheLockIsFreed() throws Exception {
        Path database = folder.resolve("new/payments.db");
        FolderLock lock = FolderLock.acquire(database);

        assertThatThrownBy(() -> FolderLock.acquire(folder.resolve("new/../new/payments.db")))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("payments.data-dir");
        // The refusal inside this process must not have cost it the lock.
        assertThat(fromAnotherProcess(database)).contains("Another payment-agent is using " + database.getParent());

        lock.close();
        assertThat(fromAnotherProcess(database)).endsWith("locked");
        // That process ended without freeing it.
        FolderLock.acquire(database).close();
    }

    private static String fromAnotherProcess(Path database) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        OtherProcess.class.getName(),
                        database.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        process.waitFor();
        return output;
    }

    static final class OtherProcess {
        public static void main(String[] arguments) throws IOException {
            FolderLock.acquire(Path.of(arguments[0]));
            System.out.print("locked");
        }
    }
}
