package dev.paymentagent.bank;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.testing.Samples;
import java.io.PrintStream;

/** What an operator does at the bank's routes, for tests that run below HTTP. */
public record BankDesk(
        BankFileService service,
        BankFileRepository files,
        ReportImportService reports,
        BankQueue queue,
        CompanyAccount company) {
    public String export() {
        BankQueue.Contents shown = queue.read(company.require());
        return service.export(Samples.OPERATOR, shown.notices().isEmpty() ? null : shown.stateToken())
                .file()
                .id();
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
