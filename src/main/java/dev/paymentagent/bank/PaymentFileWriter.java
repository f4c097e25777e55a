package dev.paymentagent.bank;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.ledger.Payment;
import dev.paymentagent.payment.BankAccount;
import dev.paymentagent.payment.BankTransfer;
import dev.paymentagent.payment.PaymentTerms;
import dev.paymentagent.payment.SepaText;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import javax.xml.stream.XMLStreamException;

/** Writes a SEPA credit transfer file, pain.001.001.09. It has one batch, whose id is the file's. */
final class PaymentFileWriter {
    private PaymentFileWriter() {}

    static byte[] write(BankFile file, BankAccount company, LocalDate executeOn, List<Payment> payments) {
        String id = SepaIds.toBank(file.id());
        String total = file.total().amount().toPlainString();
        return XmlWriter.document("pain.001.001.09", "CstmrCdtTrfInitn", xml -> {
            xml.group("GrpHdr", () -> {
                xml.text("MsgId", id);
                xml.text("CreDtTm", file.createdAt().truncatedTo(ChronoUnit.SECONDS));
                xml.text("NbOfTxs", file.count());
                xml.text("CtrlSum", total);
                xml.text("InitgPty/Nm", company.holderInFile());
            });
            xml.group("PmtInf", () -> {
                xml.text("PmtInfId", id);
                xml.text("PmtMtd", "TRF");
                // This asks for one line on the statement for each payment. A bank may still book one total.
                xml.text("BtchBookg", false);
                xml.text("NbOfTxs", file.count());
                xml.text("CtrlSum", total);
                xml.text("PmtTpInf/SvcLvl/Cd", "SEPA");
                xml.text("ReqdExctnDt/Dt", executeOn);
                xml.text("Dbtr/Nm", company.holderInFile());
                xml.text("DbtrAcct/Id/IBAN", company.iban());
                xml.text(
                        "DbtrAgt/FinInstnId/" + (company.bic() == null ? "Othr/Id" : "BICFI"),
                        requireNonNullElse(company.bic(), "NOTPROVIDED"));
                xml.text("ChrgBr", "SLEV");
                for (Payment payment : payments) {
                    xml.group("CdtTrfTxInf", () -> writeTransfer(xml, payment));
                }
            });
        });
    }

    private static void writeTransfer(XmlWriter xml, Payment payment) throws XMLStreamException {
        PaymentTerms.Recipient recipient = payment.terms().recipient();
        BankTransfer transfer = requireNonNull(recipient.transfer());
        xml.text("PmtId/EndToEndId", SepaIds.toBank(payment.id()));
        xml.amount("Amt/InstdAmt", payment.terms().money());
        xml.text("CdtrAgt/FinInstnId/BICFI", transfer.bic());
        xml.text("Cdtr/Nm", transfer.holder());
        xml.text("CdtrAcct/Id/IBAN", recipient.destination());
        Optional<String> reference = Optional.ofNullable(transfer.remittance()).flatMap(SepaText::creditorReference);
        if (reference.isEmpty()) {
            xml.text("RmtInf/Ustrd", transfer.remittance());
            return;
        }
        xml.within("RmtInf/Strd/CdtrRefInf", () -> {
            xml.within("Tp", () -> {
                xml.text("CdOrPrtry/Cd", "SCOR");
                xml.text("Issr", "ISO");
            });
            xml.text("Ref", reference.get());
        });
    }
}
