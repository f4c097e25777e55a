package dev.paymentagent.bank;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.ledger.BankPaymentRepository;
import dev.paymentagent.ledger.CompanyAccount;
import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.web.Download;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.xml.stream.XMLStreamException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Acts out a bank. It answers a file with reports and changes nothing, so the reports must be imported as real ones are. */
@RestController
@Tag(name = "bank")
class SandboxBankController {
    enum BankOutcome {
        /** The bank accepts the file, and books nothing yet. */
        ACCEPTED,
        PAID,
        REJECTED,
        /** It is paid, and then comes back. */
        RETURNED
    }

    record BankAnswer(
            @Schema(description = "paid, if absent.") @Nullable
            BankOutcome outcome) {}

    private final BankFileService files;
    private final BankPaymentRepository payments;

    SandboxBankController(BankFileService files, BankPaymentRepository payments) {
        this.files = files;
        this.payments = payments;
    }

    @PostMapping("/sandbox/bank/{id}")
    @Operation(summary = "Get the sandbox bank's reports about a payment file (operator)")
    @ApiResponse(
            responseCode = "200",
            description = "A pain.002 and a camt.053, for POST /bank/reports.",
            content = @Content(mediaType = "application/zip", schema = @Schema(type = "string", format = "binary")))
    ResponseEntity<byte[]> answerBankFile(@PathVariable String id, @RequestBody(required = false) BankAnswer answer)
            throws IOException {
        BankFile file = files.get(id);
        if (!file.iban().equals(CompanyAccount.SANDBOX.iban())) {
            throw new RefusedException(
                    ErrorCode.WRONG_STATE, "This file is of a real account, so only its own bank can answer it.");
        }
        BankOutcome outcome = requireNonNullElse(answer.outcome(), BankOutcome.PAID);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry("status.xml"));
            zip.write(status(file, outcome == BankOutcome.REJECTED));
            if (outcome == BankOutcome.PAID || outcome == BankOutcome.RETURNED) {
                zip.putNextEntry(new ZipEntry("statement.xml"));
                zip.write(statement(file, outcome == BankOutcome.RETURNED));
            }
        }
        return Download.of("reports.zip", "application/zip", bytes.toByteArray());
    }

    private static byte[] status(BankFile file, boolean rejected) {
        return XmlWriter.document(
                "pain.002.001.10",
                "CstmrPmtStsRpt",
                xml -> xml.group("OrgnlGrpInfAndSts", () -> {
                    xml.text("OrgnlMsgId", SepaIds.toBank(file.id()));
                    xml.text("GrpSts", rejected ? "RJCT" : "ACCP");
                    xml.text("StsRsnInf/Rsn/Cd", rejected ? "AM04" : null);
                }));
    }

    private byte[] statement(BankFile file, boolean returned) {
        List<Payment> listed = payments.listedIn(file.id());
        return XmlWriter.document(
                "camt.053.001.08",
                "BkToCstmrStmt",
                xml -> xml.group("Stmt", () -> {
                    xml.text("Acct/Id/IBAN", file.iban());
                    for (Payment payment : listed) {
                        writeEntry(xml, file, payment, false);
                        if (returned) {
                            writeEntry(xml, file, payment, true);
                        }
                    }
                }));
    }

    private static void writeEntry(XmlWriter xml, BankFile file, Payment payment, boolean returned)
            throws XMLStreamException {
        xml.group("Ntry", () -> {
            xml.amount("Amt", payment.terms().money());
            xml.text("CdtDbtInd", returned ? "CRDT" : "DBIT");
            xml.text("Sts/Cd", "BOOK");
            xml.text("BookgDt/Dt", LocalDate.ofInstant(file.createdAt(), ZoneOffset.UTC));
            xml.within("NtryDtls/TxDtls", () -> {
                xml.text("Refs/EndToEndId", SepaIds.toBank(payment.id()));
                xml.text("RtrInf/Rsn/Cd", returned ? "AC04" : null);
            });
        });
    }
}
