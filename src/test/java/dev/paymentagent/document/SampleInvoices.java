package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDDocumentNameDictionary;
import org.apache.pdfbox.pdmodel.PDEmbeddedFilesNameTreeNode;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.common.filespecification.PDComplexFileSpecification;
import org.apache.pdfbox.pdmodel.common.filespecification.PDEmbeddedFile;
import org.apache.pdfbox.pdmodel.encryption.AccessPermission;
import org.apache.pdfbox.pdmodel.encryption.StandardProtectionPolicy;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;

/** Small invoices from Acme GmbH, in each format. */
public final class SampleInvoices {

    public static final String IBAN = "DE89 3704 0044 0532 0130 00";
    public static final String OTHER_IBAN = "GB82 WEST 1234 5698 7654 32";
    public static final String VAT = "DE123456789";

    public static final String PRINTED = """
            Acme GmbH
            Invoice no. A-7      Due date: 2026-04-01
            Design work   100.00
            Subtotal   100.00
            VAT 19%   19.00
            Total due   EUR 119.00
            IBAN\s""" + IBAN;

    public static final String UBL = """
            <?xml version="1.0" encoding="UTF-8"?>
            <Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2" xmlns:a="urn:a" xmlns:b="urn:b">
              <b:ID>A-7</b:ID><b:DueDate>2026-04-01</b:DueDate><b:InvoiceTypeCode>380</b:InvoiceTypeCode>
              <b:Note>NOTE</b:Note><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
              <a:AccountingSupplierParty><a:Party>
                <a:PartyTaxScheme><b:CompanyID>DE123456789</b:CompanyID></a:PartyTaxScheme>
                <a:PartyLegalEntity><b:RegistrationName>Acme GmbH</b:RegistrationName></a:PartyLegalEntity>
              </a:Party></a:AccountingSupplierParty>
              <a:AccountingCustomerParty><a:Party><a:PartyName><b:Name>Dana</b:Name></a:PartyName></a:Party></a:AccountingCustomerParty>
              <a:PaymentMeans><a:PayeeFinancialAccount><b:ID>DE89370400440532013000</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>
              <a:LegalMonetaryTotal>
                <b:TaxInclusiveAmount currencyID="EUR">219.00</b:TaxInclusiveAmount>
                <b:PayableAmount currencyID="EUR">119.00</b:PayableAmount>
              </a:LegalMonetaryTotal>
              <a:InvoiceLine><b:ID>1</b:ID></a:InvoiceLine>
            </Invoice>""";

    public static final String CII = """
            <r:CrossIndustryInvoice xmlns:r="urn:r" xmlns="urn:m">
              <r:ExchangedDocument><ID>A-7</ID><TypeCode>380</TypeCode></r:ExchangedDocument>
              <r:SupplyChainTradeTransaction>
                <ApplicableHeaderTradeAgreement><SellerTradeParty><Name>Acme GmbH</Name></SellerTradeParty></ApplicableHeaderTradeAgreement>
                <ApplicableHeaderTradeSettlement>
                  <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
                  <SpecifiedTradePaymentTerms><DueDateDateTime><DateTimeString>20260401</DateTimeString></DueDateDateTime></SpecifiedTradePaymentTerms>
                  <SpecifiedTradeSettlementHeaderMonetarySummation>
                    <GrandTotalAmount>219</GrandTotalAmount><TotalPrepaidAmount>100</TotalPrepaidAmount>
                    <DuePayableAmount>119</DuePayableAmount>
                  </SpecifiedTradeSettlementHeaderMonetarySummation>
                </ApplicableHeaderTradeSettlement>
              </r:SupplyChainTradeTransaction>
            </r:CrossIndustryInvoice>""";

    static {
        FontMappers.set(BundledFont.load());
    }

    interface Edit {
        void apply(PDDocument pdf) throws IOException;
    }

    private SampleInvoices() {}

    public static byte[] pdf(String text) {
        return pdf(text, pdf -> {});
    }

    static byte[] withEmbedded(String text, String xml) {
        return pdf(text, pdf -> {
            PDComplexFileSpecification file = new PDComplexFileSpecification();
            file.setFile("factur-x.xml");
            file.setEmbeddedFile(
                    new PDEmbeddedFile(pdf, new ByteArrayInputStream(xml.getBytes(UTF_8)), COSName.FLATE_DECODE));
            PDEmbeddedFilesNameTreeNode files = new PDEmbeddedFilesNameTreeNode();
            files.setNames(Map.of("factur-x.xml", file));
            PDDocumentNameDictionary names = new PDDocumentNameDictionary(pdf.getDocumentCatalog());
            names.setEmbeddedFiles(files);
            pdf.getDocumentCatalog().setNames(names);
        });
    }

    static byte[] encrypted(String password) {
        return pdf(
                PRINTED, pdf -> pdf.protect(new StandardProtectionPolicy("owner", password, new AccessPermission())));
    }

    /** A page whose compressed content is one piece, many times over. */
    static byte[] repeating(String piece, int times) {
        return pdf("", repeat(piece, times));
    }

    static byte[] encryptedRepeating(String piece, int times) {
        return pdf("", pdf -> {
            repeat(piece, times).apply(pdf);
            pdf.protect(new StandardProtectionPolicy("owner", "", new AccessPermission()));
        });
    }

    private static Edit repeat(String piece, int times) {
        return pdf -> {
            PDStream content = new PDStream(pdf);
            try (OutputStream out = content.createOutputStream(COSName.FLATE_DECODE)) {
                out.write(piece.repeat(times).getBytes(UTF_8));
            }
            pdf.getPage(0).setContents(content);
        };
    }

    public static String email(String body, byte[]... attachments) {
        return "From: Acme GmbH <billing@acme.example>\r\nSubject: Your bill\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n"
                + body
                + Stream.of(attachments)
                        .map(file ->
                                "\r\n--b\r\nContent-Type: application/pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n"
                                        + Base64.getMimeEncoder().encodeToString(file))
                        .collect(joining())
                + "\r\n--b--\r\n";
    }

    static byte[] pdf(String text, Edit edit) {
        try (PDDocument pdf = new PDDocument()) {
            pdf.addPage(new PDPage());
            try (PDPageContentStream page = new PDPageContentStream(pdf, pdf.getPage(0))) {
                page.beginText();
                page.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 11);
                page.newLineAtOffset(50, 750);
                for (String line : text.lines().toList()) {
                    page.showText(line);
                    page.newLineAtOffset(0, -16);
                }
                page.endText();
            }
            edit.apply(pdf);
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            pdf.save(file);
            return file.toByteArray();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
