package dev.paymentagent.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.testing.Samples;
import java.io.PrintStream;

/** What an operator does at the bank's routes, for tests that run below HTTP. */
public record BankDesk(BankFileService service, BankFileRepository files, ReportImportService reports) {
    public String export() {
        return service.export(Samples.OPERATOR, null).file().id();
    }

    public String download(String id) {
        return new String(files.content(id), UTF_8);
    }

    public void withdraw(String id) {
        service.withdraw(Samples.OPERATOR, id);
    }

    public void importReport(byte[] upload) {
        reports.importReport(Samples.OPERATOR, out -> new PrintStream(out).writeBytes(upload));
    }
}
