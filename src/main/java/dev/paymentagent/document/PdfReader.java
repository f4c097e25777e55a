package dev.paymentagent.document;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.RefusedException;
import dev.paymentagent.support.http.Deadline;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.transform.stream.StreamSource;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDDocumentNameDictionary;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDNameTreeNode;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.common.filespecification.PDComplexFileSpecification;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;

/** Reads the e-invoice that a PDF embeds or, if it has none, its printed text. */
record PdfReader(InvoiceReader reader) {

    private static final int MAX_PAGES = 100;
    private static final int MAX_CHARACTERS_ON_A_PAGE = 30_000;
    private static final int MAX_CHARACTERS = 500_000;
    private static final int MAX_OPERATIONS = 2_000_000;
    private static final Duration MAX_TIME = Duration.ofSeconds(8);

    static {
        FontMappers.set(BundledFont.load());
    }

    Invoice read(byte[] file) {
        try {
            return read(new BoundedPdfParser(file));
        } catch (InvalidInputException | RefusedException refused) {
            throw refused;
        } catch (IOException | RuntimeException | StackOverflowError broken) {
            throw DocumentProblems.unreadable("is a damaged PDF");
        }
    }

    private Invoice read(BoundedPdfParser parser) throws IOException {
        try (PDDocument pdf = parser.parse()) {
            PDDocumentNameDictionary names = pdf.getDocumentCatalog().getNames();
            List<Invoice> embedded = names == null || names.getEmbeddedFiles() == null
                    ? List.of()
                    : eInvoicesIn(names.getEmbeddedFiles(), 0);
            String printed = embedded.isEmpty() ? textOf(pdf, parser) : "";
            parser.throwIfRefused();
            if (embedded.stream()
                            .map(Invoice::candidates)
                            .map(due -> due.get(0).amount())
                            .distinct()
                            .count()
                    > 1) {
                throw DocumentProblems.unreadable("embeds several e-invoices. Send one");
            }
            return embedded.isEmpty() ? reader.readPrinted(printed) : embedded.get(0);
        } catch (IOException failure) {
            parser.throwIfRefused();
            throw failure;
        }
    }

    private static List<Invoice> eInvoicesIn(PDNameTreeNode<PDComplexFileSpecification> files, int depth)
            throws IOException {
        List<Invoice> found = new ArrayList<>();
        for (Map.Entry<String, PDComplexFileSpecification> named : requireNonNullElse(
                        files.getNames(), Map.<String, PDComplexFileSpecification>of())
                .entrySet()) {
            PDComplexFileSpecification file = named.getValue();
            boolean xml = (named.getKey() + " " + file.getFilename())
                    .toLowerCase(Locale.ROOT)
                    .contains(".xml");
            if (xml && found.size() < 2 && file.getEmbeddedFile() != null) {
                EInvoiceReader.read(new StreamSource(
                                new ByteArrayInputStream(file.getEmbeddedFile().toByteArray())))
                        .ifPresent(found::add);
            }
        }
        if (depth < 1 && files.getKids() != null) {
            for (PDNameTreeNode<PDComplexFileSpecification> kid : files.getKids()) {
                found.addAll(eInvoicesIn(kid, depth + 1));
            }
        }
        return found;
    }

    private static String textOf(PDDocument pdf, BoundedPdfParser parser) throws IOException {
        if (pdf.getNumberOfPages() > MAX_PAGES) {
            throw DocumentProblems.tooLarge("has more than " + MAX_PAGES + " pages");
        }
        BoundedStripper stripper = new BoundedStripper(parser);
        stripper.setSortByPosition(true);
        return stripper.getText(pdf);
    }

    /** A small PDF can draw the same content over and over, so the work is limited as well as the size. */
    private static final class BoundedStripper extends PDFTextStripper {

        private final BoundedPdfParser parser;
        private final Deadline deadline = Deadline.after(MAX_TIME);
        private int operations;
        private int characters;
        private int charactersBeforePage;

        BoundedStripper(BoundedPdfParser parser) {
            this.parser = parser;
        }

        @Override
        public void processPage(PDPage page) throws IOException {
            charactersBeforePage = characters;
            long bytes = 0;
            // A page can list the same part many times.
            for (Iterator<PDStream> parts = page.getContentStreams(); parts.hasNext(); ) {
                bytes += parts.next().toByteArray().length;
                require(bytes <= BoundedPdfParser.MAX_STREAM_BYTES);
            }
            super.processPage(page);
        }

        @Override
        protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
            operations++;
            // The operands of "Do" stay in memory while the content that it draws is read.
            require(!operator.getName().equals("Do")
                    || (operands.size() == 1 && !(operands.get(0) instanceof COSArray)));
            super.processOperator(operator, operands);
        }

        @Override
        protected void processTextPosition(TextPosition text) {
            characters++;
            require(characters <= MAX_CHARACTERS && characters - charactersBeforePage <= MAX_CHARACTERS_ON_A_PAGE);
            super.processTextPosition(text);
        }

        /** Checks the running totals too. */
        private void require(boolean condition) {
            if (!condition
                    || operations > MAX_OPERATIONS
                    || getGraphicsStackSize() > 1000
                    || getCurrentPageNo() > MAX_PAGES + 1
                    || deadline.left().isZero()) {
                throw parser.refuse(DocumentProblems.tooLarge("is a PDF with more content than an invoice has"));
            }
        }
    }
}
