package dev.paymentagent.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import javax.xml.XMLConstants;
import javax.xml.transform.stream.StreamSource;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import org.xml.sax.SAXException;

/** Checks payment files, and writes a bank's reports about them. */
public final class BankFiles {
    private static final Schema ISO = load();

    private BankFiles() {}

    /** The ISO schema allows more than SEPA banks do, so their rules for ids, names and texts are checked too. */
    public static String checked(String xml) {
        try {
            ISO.newValidator().validate(new StreamSource(new StringReader(xml)));
        } catch (SAXException | IOException invalid) {
            throw new AssertionError(xml, invalid);
        }
        assertThat(values(xml, "\\w+"))
                .allMatch(text -> text.matches("[A-Za-z0-9/?:().,'+ -]{1,140}") && text.equals(text.strip()));
        assertThat(values(xml, "Nm")).allMatch(name -> name.length() <= 70);
        assertThat(values(xml, "MsgId|PmtInfId|EndToEndId")).allMatch(id -> id.matches("[a-z0-9-]{1,35}"));
        BigDecimal sum = values(xml, "InstdAmt").stream().map(BigDecimal::new).reduce(BigDecimal.ZERO, BigDecimal::add);
        assertThat(values(xml, "CtrlSum")).containsExactly(sum.toPlainString(), sum.toPlainString());
        assertThat(values(xml, "NbOfTxs"))
                .hasSize(2)
                .containsOnly(String.valueOf(values(xml, "EndToEndId").size()));
        return xml;
    }

    /** The texts of the elements whose names match. */
    public static List<String> values(String xml, String names) {
        return Pattern.compile("<(" + names + ")(?: [^>]*)?>([^<]+)</\\1>")
                .matcher(xml)
                .results()
                .map(found -> found.group(2))
                .toList();
    }

    /** Ids may be given as the API has them. */
    public static String status(String fileId, String ofGroup, String ofBatch) {
        return forBank("""
                <Document xmlns="urn:iso:std:iso:20022:tech:xsd:pain.002.001.03"><CstmrPmtStsRpt>
                <OrgnlGrpInfAndSts><OrgnlMsgId>%1$s</OrgnlMsgId>%2$s</OrgnlGrpInfAndSts>%3$s
                </CstmrPmtStsRpt></Document>""".formatted(
                        fileId,
                        ofGroup,
                        ofBatch.isEmpty()
                                ? ""
                                : "<OrgnlPmtInfAndSts><OrgnlPmtInfId>" + fileId + "</OrgnlPmtInfId>" + ofBatch
                                        + "</OrgnlPmtInfAndSts>"));
    }

    public static String transaction(String paymentId, String status, String reason) {
        return "<TxInfAndSts><OrgnlEndToEndId>%s</OrgnlEndToEndId><TxSts>%s</TxSts>%s</TxInfAndSts>"
                .formatted(paymentId, status, reason.isEmpty() ? "" : reason(reason));
    }

    public static String reason(String code) {
        return "<StsRsnInf><Rsn><Cd>" + code + "</Cd></Rsn></StsRsnInf>";
    }

    public static String statement(String iban, String... entries) {
        return forBank("""
                <?xml version="1.0" encoding="UTF-8"?>
                <Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt><Stmt>
                <Acct><Id><IBAN>%s</IBAN></Id><Ownr><Nm>Müller</Nm></Ownr></Acct>%s
                </Stmt></BkToCstmrStmt></Document>""".formatted(iban, String.join("\n", entries)));
    }

    public static String entry(String direction, String amount, String details) {
        return "<Ntry><Amt Ccy=\"EUR\">%s</Amt><CdtDbtInd>%s</CdtDbtInd><Sts>BOOK</Sts><BookgDt><Dt>2026-03-03</Dt></BookgDt><NtryDtls>%s</NtryDtls></Ntry>"
                .formatted(amount, direction, details);
    }

    public static String details(String paymentId, String more) {
        return "<TxDtls><Refs><EndToEndId>" + paymentId + "</EndToEndId></Refs>" + more + "</TxDtls>";
    }

    public static String debit(String paymentId, String amount) {
        return entry("DBIT", amount, details(paymentId, ""));
    }

    public static String returned(String paymentId, String amount) {
        return entry("CRDT", amount, details(paymentId, "<RtrInf><Rsn><Cd>AC04</Cd></Rsn></RtrInf>"));
    }

    public static byte[] zip(String... files) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (int index = 0; index < files.length; index++) {
                zip.putNextEntry(new ZipEntry("report " + index));
                zip.write(files[index].getBytes(UTF_8));
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return bytes.toByteArray();
    }

    private static String forBank(String xml) {
        return xml.replaceAll("(pay|file)_", "$1-");
    }

    private static Schema load() {
        try {
            return SchemaFactory.newInstance(XMLConstants.W3C_XML_SCHEMA_NS_URI)
                    .newSchema(BankFiles.class.getResource("/pain.001.001.09.xsd"));
        } catch (SAXException failure) {
            throw new IllegalStateException(failure);
        }
    }
}
