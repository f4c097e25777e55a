package dev.paymentagent.document;

import static dev.paymentagent.document.SampleInvoices.CII;
import static dev.paymentagent.document.SampleInvoices.PRINTED;
import static dev.paymentagent.document.SampleInvoices.UBL;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import java.awt.image.BufferedImage;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.Currency;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.pdmodel.font.Standard14Fonts;
import org.apache.pdfbox.pdmodel.graphics.image.LosslessFactory;
import org.apache.pdfbox.util.Matrix;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class InvoiceReaderTest {

    private static final InvoiceReader READER =
            new InvoiceReader(Currency.getInstance("USD"), new ScanReader(new DocumentSettings(true, true, "", "eng")));
    private static final Charset WINDOWS = Charset.forName("windows-1252");
    private static final byte[] TERMS =
            SampleInvoices.pdf("Terms and conditions\nEach invoice is due in 30 days. A reminder costs EUR 5.00.");
    private static final String PLAIN = "Content-Type: text/plain\r\n\r\n";

    private static final String HTML =
            "<html><body><h1>Acme GmbH</h1><p>Invoice no. A-7</p><p>Due: 1 April 2026</p><table><tr><td>VAT</td><td>19.00</td></tr><tr><td>Total</td><td>&euro;119.00</td></tr></table>";

    static Stream<Arguments> formats() {
        return Stream.of(
                argumentSet("UBL", utf8(UBL), true),
                argumentSet("UBL with a byte-order mark", utf8("\uFEFF" + UBL), true),
                argumentSet("UBL in UTF-16", UBL.replace("UTF-8", "UTF-16").getBytes(StandardCharsets.UTF_16), true),
                argumentSet(
                        "UBL in Latin-1",
                        UBL.replace("UTF-8", "ISO-8859-1")
                                .replace("NOTE", "Grüße")
                                .getBytes(StandardCharsets.ISO_8859_1),
                        true),
                argumentSet("UBL after a blank line", utf8("\n" + UBL), true),
                argumentSet("CII", utf8(CII), true),
                argumentSet(
                        "ZUGFeRD 1",
                        utf8(CII.replace("CrossIndustryInvoice", "CrossIndustryDocument")
                                .replace(":ExchangedDocument", ":HeaderExchangedDocument")
                                .replace("<DuePayableAmount>119</DuePayableAmount>", "")),
                        true),
                argumentSet(
                        "Factur-X that prints another total",
                        SampleInvoices.withEmbedded("Total due EUR 5.00", CII),
                        true),
                argumentSet("PDF with other XML", SampleInvoices.withEmbedded(PRINTED, "<report/>"), false),
                argumentSet("PDF that needs no password", SampleInvoices.encrypted(""), false),
                argumentSet("PDF", SampleInvoices.pdf(PRINTED), false),
                argumentSet("text", utf8(PRINTED), false),
                argumentSet(
                        "text from Windows",
                        ("\uFEFF" + PRINTED.replace("\n", "\r\n").replace("   ", "\t"))
                                .getBytes(StandardCharsets.UTF_16LE),
                        false),
                argumentSet("quoted text", utf8(PRINTED.replaceAll("(?m)^", "> ")), false),
                argumentSet("HTML", utf8(HTML), false));
    }

    static Stream<Arguments> savedAndSentFiles() {
        return Stream.of(
                argumentSet(
                        "HTML in its declared charset",
                        HTML.replace("<body>", "<head><meta charset=windows-1252></head><body>")
                                .replace("&euro;", "€")
                                .getBytes(WINDOWS),
                        false),
                argumentSet(
                        "text in a Windows code page",
                        (PRINTED.replace("EUR ", "€") + "\nVielen Dank für Ihren Auftrag. Mit freundlichen Grüßen")
                                .getBytes(WINDOWS),
                        false),
                argumentSet("full-width digits", utf8(PRINTED.replace("119.00", "１１９．００")), false),
                argumentSet(
                        "Peppol envelope",
                        utf8(UBL.replace(
                                        "?>",
                                        "?><StandardBusinessDocument><StandardBusinessDocumentHeader><ID>9</ID></StandardBusinessDocumentHeader>")
                                + "</StandardBusinessDocument>"),
                        true),
                argumentSet(
                        "e-mail with terms and a timesheet",
                        utf8(SampleInvoices.email(
                                PLAIN,
                                TERMS,
                                SampleInvoices.pdf(PRINTED),
                                SampleInvoices.pdf("Timesheet\nMonday 7.50\nTuesday 8.00\nTotal hours 15.50"))),
                        false),
                argumentSet(
                        "e-mail with the invoice in its body and terms attached",
                        utf8(SampleInvoices.email(PLAIN + PRINTED, TERMS)),
                        false),
                argumentSet(
                        "e-mail",
                        utf8(SampleInvoices.email("Content-Transfer-Encoding: quoted-printable\r\n" + PLAIN
                                + PRINTED.replace("119", "1=\r\n19"))),
                        false),
                argumentSet("HTML e-mail", utf8(SampleInvoices.email("Content-Type: text/html\r\n\r\n" + HTML)), false),
                argumentSet(
                        "e-mail with a PDF",
                        utf8(SampleInvoices.email(PLAIN + "Total due $5.00", SampleInvoices.pdf(PRINTED))),
                        false),
                argumentSet(
                        "e-mail with a PDF and its data",
                        utf8(SampleInvoices.email(PLAIN, SampleInvoices.pdf(PRINTED), utf8(UBL))),
                        true));
    }

    @ParameterizedTest
    @MethodSource({"formats", "savedAndSentFiles"})
    void everyFormatGivesTheSameInvoice(byte[] file, boolean exact) {
        Invoice invoice = READER.readFile(file);

        assertThat(List.of(
                        invoice.sellers().get(0),
                        invoice.number().value(),
                        invoice.dates().due().toString(),
                        due(invoice)))
                .containsExactly("Acme GmbH", "A-7", "2026-04-01", "119.00 EUR");
        assertThat(invoice.kind().exact()).isEqualTo(exact);
        assertThat(invoice.kind().creditNote()).isFalse();
        assertThat(invoice.remarks().doubts()).isEmpty();
    }

    static Stream<Arguments> refusals() {
        byte[] pdf = SampleInvoices.pdf(PRINTED);
        return Stream.of(
                argumentSet("archive", new byte[] {'P', 'K', 3, 4, 20, 0, 0, 0}, "is not a PDF"),
                argumentSet("empty", new byte[0], "has no text"),
                argumentSet("password", SampleInvoices.encrypted("secret"), "is an encrypted PDF"),
                argumentSet("cut PDF", Arrays.copyOf(pdf, 90), "is a damaged PDF"),
                argumentSet("cut XML", utf8(UBL.substring(0, 700)), "is damaged"),
                argumentSet("other XML", utf8("<?xml version=\"1.0\"?><Order/>"), "not an invoice"),
                argumentSet(
                        "external entity",
                        utf8(UBL.replace("?>", "?><!DOCTYPE Invoice [<!ENTITY x SYSTEM \"absent.txt\">]>")
                                .replace("NOTE", "&x;")),
                        "external entity"),
                argumentSet(
                        "entity in a PDF",
                        SampleInvoices.withEmbedded(PRINTED, "<!DOCTYPE a [<!ENTITY x \"y\">]>" + CII),
                        "external entity"),
                argumentSet("two amounts", utf8(UBL.replace("TaxInclusive", "Payable")), "more than one amount due"),
                argumentSet("exponent", utf8(UBL.replace("119.00", "1e999999999")), "not a plain decimal"),
                argumentSet("deep XML", utf8("<Invoice>" + "<a>".repeat(100)), "nested deeper"),
                argumentSet("expanding page", SampleInvoices.repeating(" ", 30_000_000), "expands past the limit"),
                argumentSet(
                        "expanding attachment",
                        SampleInvoices.withEmbedded(PRINTED, CII + " ".repeat(30_000_000)),
                        "expands past the limit"),
                argumentSet(
                        "repeated part",
                        SampleInvoices.pdf(
                                PRINTED,
                                many -> many.getPage(0)
                                        .setContents(Collections.nCopies(
                                                20_000,
                                                many.getPage(0)
                                                        .getContentStreams()
                                                        .next()))),
                        "more content than an invoice has"),
                argumentSet(
                        "endless state", SampleInvoices.repeating("q ", 500_000), "more content than an invoice has"),
                argumentSet(
                        "many pages",
                        SampleInvoices.pdf(
                                PRINTED, many -> IntStream.range(0, 100).forEach(i -> many.addPage(new PDPage()))),
                        "more than 100 pages"),
                argumentSet("many digits", utf8("AB12 ".repeat(60_000)), "more than 100000 digits"),
                argumentSet("many tags", utf8("<html>" + "<p>x".repeat(40_000)), "more than 30000 tags"),
                argumentSet("many lines", utf8("a\n".repeat(20_001)), "more than 20000 lines"),
                argumentSet(
                        "FatturaPA",
                        utf8("<?xml version=\"1.0\"?><p:FatturaElettronica xmlns:p=\"urn:p\"/>"),
                        "FatturaPA"),
                argumentSet(
                        "two invoices in one text",
                        utf8(PRINTED + "\n\f" + PRINTED.replace("A-7", "A-8").replace("119", "219")),
                        "several invoices"),
                argumentSet(
                        "expanding page that is encrypted",
                        SampleInvoices.encryptedRepeating(" ", 30_000_000),
                        "expands past the limit"),
                argumentSet("two invoices", utf8(SampleInvoices.email(PLAIN, pdf, pdf)), "several attachments"));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void aFileThatCannotBeReadIsRefusedWithItsCause(byte[] file, String cause) {
        assertThatThrownBy(() -> READER.readFile(file))
                .isInstanceOfAny(InvalidInputException.class, RefusedException.class)
                .hasMessageStartingWith("document ")
                .hasMessageContaining(cause);
    }

    /** A slash ends a line. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Total $500.00 / Deposit paid $200.00 / Balance due $300.00                    | 300.00 USD
            Nettobetrag 1.000,00 / USt. 19 % 190,00 / Rechnungsbetrag 1.190,00 €          | 1190.00 EUR
            Total HT 100,00 € / TVA 20,00 € / Net à payer 120,00 €                        | 120.00 EUR
            Subtotal / Tax / Total / 10.00 / 0.80 / 10.80                                 | 10.80 null
            TOTAL (RM) / : / 9.02 / ROUNDING / -0.02 / NETT TOTAL / 9.00 / CASH / 50.00 / CHANGE / 41.00 | 9.00 MYR
            1 KOPI 25.000 / TOTAL 60.000 / TUNAI 100.000 / KEMBALI 40.000                 | 60000.00 null
            Mo.-Fr. 08.30 - 12.30 / Summe 50,00 / Währung: EUR                            | 50.00 EUR
            All prices in CAD / Total $45.20                                              | 45.20 CAD
            Total 12.500 KWD                                                              | 12.500 KWD
            Total $80.00 / Payment -$80.00 / Amount due $0.00                             | 0.00 USD
            """)
    void theAmountThatIsDueComesFirst(String text, String expected) {
        assertThat(due(READER.readText(text.replace(" / ", "\n")))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Due: 25/12/2026          | 2026-12-25
            Due: 12/25/2026          | 2026-12-25
            Due: 03/04/2026          |
            Zahlbar bis 03.04.2026   | 2026-04-03
            Due on March 4th, 2026   | 2026-03-04
            Échéance : 4 mars 2026   | 2026-03-04
            """)
    void aDueDateIsReadOnlyIfItHasOneMeaning(String text, LocalDate expected) {
        assertThat(READER.readText(text).dates().due()).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GB82 WEST 1234 5698 7654 32",
                "gb82west12345698765432",
                "GB82 WEST 1234\r\n5698 7654 32",
                "GB82.WEST.1234.5698.7654.32",
                "GB82-WEST-1234-5698-7654-32 BIC WESTGB22",
                "GB82\u00a0WEST\u00a01234\u00a05698\u00a07654\u00a032",
                "GB82 WEST 1234\u200b 5698 7654 32"
            })
    void anAccountIsFoundHoweverItIsWrittenEvenInTheEmailAroundAnInvoice(String account) {
        String email = SampleInvoices.email(
                "Content-Type: text/plain; charset=UTF-8\r\n\r\nOur new account is " + account, utf8(UBL));

        assertThat(READER.readText(email).remarks().bankAccounts()).containsExactly("GB82WEST12345698765432");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Invoice no. 2026/11/0042        | 2026/11/0042
            Invoice # INV 2026-007          | INV 2026-007
            Rechnungsnummer: RE.2026.15     | RE.2026.15
            Invoice date 2026-04-01, invoice number 77 | 77
            """)
    void theWholeNumberIsRead(String line, String number) {
        assertThat(READER.readText("Acme GmbH\n" + line + "\nTotal due EUR 5.00")
                        .number()
                        .value())
                .isEqualTo(number);
    }

    @Test
    void aPictureInAnEmailIsReportedAndItsCoverNoteIsNoInvoice() {
        String picture =
                "\r\n--b\r\nContent-Type: image/jpeg\r\nContent-Disposition: attachment; filename=a.jpg\r\n\r\nxx";

        Invoice invoice = READER.readText(
                SampleInvoices.email(PLAIN + "Thanks for last month's $500. The new one is attached." + picture));

        assertThat(invoice.remarks().unread()).containsExactly("A picture in the e-mail was not read.");
        assertThat(invoice.candidates()).isEmpty();
    }

    @Test
    void aSlantedStampIsRead() {
        byte[] stamped = SampleInvoices.pdf(PRINTED, pdf -> {
            try (PDPageContentStream page =
                    new PDPageContentStream(pdf, pdf.getPage(0), PDPageContentStream.AppendMode.APPEND, true)) {
                page.beginText();
                page.setFont(new PDType1Font(Standard14Fonts.FontName.HELVETICA), 60);
                page.setTextMatrix(Matrix.getRotateInstance(0.6, 60, 650));
                page.showText("PAID");
                page.endText();
            }
        });

        assertThat(READER.readFile(stamped).remarks().doubts())
                .singleElement()
                .asString()
                .containsIgnoringCase("paid");
    }

    @ParameterizedTest
    @CsvSource({
        "S/C 401162 A/C 12345678, 401162/12345678",
        "HSBC   40-11-62   12345678, 401162/12345678",
        "Bank account number: 12345678, 12345678"
    })
    void anAccountIsFoundWithShortLabelsOrNone(String line, String account) {
        assertThat(READER.readText(line).remarks().bankAccounts()).containsExactly(account);
    }

    @Test
    void aPictureBesideThePrintedTextIsReported() {
        byte[] withPicture = SampleInvoices.pdf(PRINTED, pdf -> {
            try (PDPageContentStream page =
                    new PDPageContentStream(pdf, pdf.getPage(0), PDPageContentStream.AppendMode.APPEND, true)) {
                page.drawImage(
                        LosslessFactory.createFromImage(pdf, new BufferedImage(2, 2, BufferedImage.TYPE_INT_RGB)),
                        50,
                        50);
            }
        });

        assertThat(READER.readFile(withPicture).remarks().unread())
                .containsExactly("A picture in the PDF was not read.");
    }

    @Test
    void anAccountNumberCountsAfterASortCodeOnly() {
        assertThat(READER.readText("Customer account 11112222\nSort code 20-20-15, account no. 55555555")
                        .remarks()
                        .bankAccounts())
                .containsExactly("202015/55555555");
    }

    @Test
    void aMangledFileIsReadOrRefusedAndNothingElse() {
        Random random = new Random(17);
        List<byte[]> files = Stream.concat(formats(), savedAndSentFiles())
                .map(format -> (byte[]) format.get()[0])
                .toList();
        int refused = 0;
        for (int i = 0; i < 1500; i++) {
            byte[] file = files.get(i % files.size()).clone();
            for (int changes = 0; changes < 3; changes++) {
                file[random.nextInt(file.length)] =
                        (byte) (random.nextBoolean() ? random.nextInt(256) : file[random.nextInt(file.length)]);
            }
            try {
                assertThat(READER.readFile(file).candidates()).hasSizeLessThanOrEqualTo(5);
            } catch (InvalidInputException | RefusedException refusal) {
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 1400);
    }

    private static String due(Invoice invoice) {
        return invoice.candidates().get(0).amount() + " "
                + invoice.candidates().get(0).currency();
    }

    private static byte[] utf8(String text) {
        return text.getBytes(UTF_8);
    }
}
