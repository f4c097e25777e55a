package dev.paymentagent.bank;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.paymentagent.audit.Actor;
import dev.paymentagent.caller.Caller;
import dev.paymentagent.language.NoCardNumber;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.web.Download;
import dev.paymentagent.web.FileBody;
import dev.paymentagent.web.Page;
import dev.paymentagent.web.PageLimit;
import dev.paymentagent.web.TakesFile;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Currency;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.security.core.annotation.AuthenticationPrincipal;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** The routes by which an operator takes payments to the bank, and brings its reports back. */
@RestController
@Tag(name = "bank")
class BankController {
    private static final int MOST_REMARKS = 1000;

    record ExportRequest(
            @Schema(description = "The queue's state_token as you saw it. If it has changed, the reply is 409.")
            @Nullable
            String stateToken) {}

    record Withdrawal(
            @NotNull @NoCardNumber(sentence = true) String reason) {}

    record FileQuery(
            @PageLimit @Nullable Integer limit,

            @Pattern(regexp = "file" + Page.CURSOR, message = Page.CURSOR_RULE) @Nullable
            String cursor) {}

    /**
     * @param leftOut the queued payments that cannot go into a file, and why
     * @param notices the files that the bank has and the ledger has lost
     */
    record QueueResponse(
            String iban,
            int count,
            BigDecimal total,
            Currency currency,
            List<BankQueue.Remark> leftOut,
            List<BankQueue.Remark> warnings,
            List<String> notices,
            String stateToken) {}

    /** @param reportedAt when a report first showed that the bank has it */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record FileResponse(
            String id,
            int count,
            BigDecimal total,
            Currency currency,
            String iban,
            Instant createdAt,
            String createdBy,
            @Nullable Instant reportedAt,
            Payment.@Nullable Review withdrawal,

            @Schema(description = "Only when the file is made.") @Nullable
            List<BankQueue.Remark> leftOut,

            @Schema(description = "Only when the file is made.") @Nullable
            List<BankQueue.Remark> warnings) {

        static FileResponse of(BankFile file, BankQueue.@Nullable Contents queue) {
            return new FileResponse(
                    file.id(),
                    file.count(),
                    file.total().amount(),
                    file.total().currency(),
                    file.iban(),
                    file.createdAt(),
                    file.createdBy(),
                    file.reportedAt(),
                    file.withdrawal(),
                    queue == null ? null : first(queue.leftOut()),
                    queue == null ? null : first(queue.warnings()));
        }
    }

    private final BankFileService service;
    private final BankFileRepository files;
    private final BankQueue queue;
    private final ReportImportService reports;
    private final CompanyAccount company;

    BankController(
            BankFileService service,
            BankFileRepository files,
            BankQueue queue,
            ReportImportService reports,
            CompanyAccount company) {
        this.service = service;
        this.files = files;
        this.queue = queue;
        this.reports = reports;
        this.company = company;
    }

    @GetMapping("/bank/queue")
    @Operation(summary = "Show what the next payment file would hold (operator)")
    QueueResponse getBankQueue() {
        BankAccount account = company.require();
        BankQueue.Contents waiting = queue.read(account);
        return new QueueResponse(
                account.iban(),
                waiting.payments().size(),
                BankFile.totalOf(waiting.payments()).amount(),
                BankAccount.EURO,
                first(waiting.leftOut()),
                first(waiting.warnings()),
                waiting.notices(),
                waiting.stateToken());
    }

    @PostMapping("/bank/files")
    @Operation(summary = "Put the queued bank payments into one pain.001 file (operator)")
    @ApiResponse(responseCode = "201", description = "The file. `Location` names its download.")
    ResponseEntity<FileResponse> makeBankFile(
            @AuthenticationPrincipal Caller operator, @Valid @RequestBody(required = false) ExportRequest request) {
        BankFileService.Export export = service.export(new Actor(operator.name(), null), request.stateToken());
        return ResponseEntity.status(HttpStatus.CREATED)
                .header(HttpHeaders.LOCATION, "/bank/files/" + export.file().id() + ".xml")
                .body(FileResponse.of(export.file(), export.queue()));
    }

    @GetMapping("/bank/files")
    @Operation(summary = "List payment files, newest first (operator)")
    Page<FileResponse> listBankFiles(@ParameterObject FileQuery query) {
        return Page.of(
                query.limit(),
                limit -> files.newest(query.cursor(), limit),
                BankFile::id,
                file -> FileResponse.of(file, null));
    }

    @GetMapping("/bank/files/{id}")
    @Operation(summary = "Get a payment file's totals and state (operator)")
    FileResponse getBankFile(@PathVariable String id) {
        return FileResponse.of(service.get(id), null);
    }

    @GetMapping("/bank/files/{id}.xml")
    @Operation(summary = "Download a payment file. Its bytes never change (operator)")
    @ApiResponse(
            responseCode = "200",
            description = "pain.001.001.09",
            content = @Content(mediaType = "application/xml", schema = @Schema(type = "string")))
    ResponseEntity<byte[]> downloadBankFile(@PathVariable String id) {
        BankFile file = service.get(id);
        return Download.of(
                (file.withdrawal() == null ? "" : "withdrawn-") + file.id() + ".xml",
                "application/xml",
                files.content(file.id()));
    }

    @PostMapping("/bank/files/{id}/withdraw")
    @Operation(summary = "Withdraw a file that was not sent, and queue its payments again (operator)")
    FileResponse withdrawBankFile(
            @AuthenticationPrincipal Caller operator,
            @PathVariable String id,
            @Valid @RequestBody Withdrawal withdrawal) {
        return FileResponse.of(service.withdraw(Actor.of(operator.name(), withdrawal.reason()), id), null);
    }

    @PostMapping("/bank/reports")
    @Operation(summary = "Import a pain.002, a camt.053 or a camt.054, or a zip of them (operator)")
    @TakesFile
    ImportResult importBankReport(@AuthenticationPrincipal Caller operator, HttpServletRequest request) {
        return reports.importReport(
                new Actor(operator.name(), null), out -> FileBody.copy(request, ReportFiles.MAX_MEGABYTES, out));
    }

    private static List<BankQueue.Remark> first(List<BankQueue.Remark> remarks) {
        return remarks.stream().limit(MOST_REMARKS).toList();
    }
}
