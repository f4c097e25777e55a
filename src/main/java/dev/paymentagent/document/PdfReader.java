package dev.paymentagent.document;

import static java.util.Objects.requireNonNullElse;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import dev.paymentagent.remote.Deadline;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import javax.xml.transform.stream.StreamSource;
import org.apache.pdfbox.contentstream.operator.Operator;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDDocumentNameDictionary;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.common.PDNameTreeNode;
import org.apache.pdfbox.pdmodel.common.PDStream;
import org.apache.pdfbox.pdmodel.common.filespecification.PDComplexFileSpecification;
import org.apache.pdfbox.pdmodel.encryption.InvalidPasswordException;
import org.apache.pdfbox.pdmodel.font.FontMappers;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotation;
import org.apache.pdfbox.pdmodel.interactive.annotation.PDAnnotationRubberStamp;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.apache.pdfbox.util.Matrix;

/** Reads the e-invoice that a PDF embeds or, if it has none, its printed text or its scanned pages. */
record PdfReader(InvoiceReader reader) {

    private static final int MAX_PAGES = 100;
    private static final int MAX_CHARACTERS_ON_A_PAGE = 30_000;
    private static final int MAX_CHARACTERS = 500_000;
    private static final int MOST_CHARACTERS_ON_A_SCAN = 60;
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
        } catch (InvalidPasswordException locked) {
            throw DocumentProblems.unreadable("is an encrypted PDF that needs a password. Send a copy that needs none");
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
            if (embedded.stream()
                            .map(one -> Arrays.asList(one.number(), one.due()))
                            .distinct()
                            .count()
                    > 1) {
                throw DocumentProblems.unreadable("embeds several e-invoices. Send one");
            }
            parser.throwIfRefused();
            return embedded.isEmpty() ? printed(pdf, parser) : embedded.get(0);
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

    private Invoice printed(PDDocument pdf, BoundedPdfParser parser) throws IOException {
        if (pdf.getNumberOfPages() > MAX_PAGES) {
            throw DocumentProblems.tooLarge("has more than " + MAX_PAGES + " pages");
        }
        BoundedStripper stripper = new BoundedStripper(parser);
        stripper.setSortByPosition(true);
        String text = stripper.getText(pdf) + stripper.stamps;
        parser.throwIfRefused();
        // A scanner may add a line of text, such as its own name.
        if (text.codePoints().filter(Character::isLetterOrDigit).count() < MOST_CHARACTERS_ON_A_SCAN) {
            Optional<Invoice> scanned = reader.readScan(
                    parser.pictures().stream()
                            .<ScanReader.Picture>map(picture -> folder -> picture.writeInto(folder, reader.scans()))
                            .toList(),
                    text);
            if (scanned.isPresent()) {
                return scanned.get();
            }
        }
        if (text.codePoints().noneMatch(Character::isLetterOrDigit)) {
            return Invoice.unread("The PDF has no text. A scan was not read.");
        }
        List<String> unread = stripper.hasPicture ? List.of("A picture in the PDF was not read.") : List.of();
        return reader.readPrinted(text).with(new Invoice.Remarks(List.of(), unread, List.of()), "");
    }

    /** A small PDF can draw the same content over and over, so the work is limited as well as the size. */
    private static final class BoundedStripper extends PDFTextStripper {

        private final BoundedPdfParser parser;
        private final Deadline deadline = Deadline.after(MAX_TIME);

        /** Slanted text and annotations, in the order in which they are drawn. Sorting by position would scatter their letters. */
        private final StringBuilder stamps = new StringBuilder("\n");

        private boolean hasPicture;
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

            for (PDAnnotation note : page.getAnnotations()) {
                String name = note instanceof PDAnnotationRubberStamp stamp
                        ? stamp.getName().replaceFirst("^#?SB", "")
                        : "";
                stamps.append('\n')
                        .append(name)
                        .append(' ')
                        .append(requireNonNullElse(note.getContents(), ""))
                        .append('\n');
                require(stamps.length() <= MAX_CHARACTERS);
            }
        }

        @Override
        protected void processOperator(Operator operator, List<COSBase> operands) throws IOException {
            operations++;
            // The operands of "Do" stay in memory while the content that it draws is read.
            require(!operator.getName().equals("Do")
                    || (operands.size() == 1 && !(operands.get(0) instanceof COSArray)));
            hasPicture |= operator.getName().equals("BI")
                    || (operator.getName().equals("Do")
                            && operands.get(0) instanceof COSName name
                            && getResources().isImageXObject(name));
            super.processOperator(operator, operands);
        }

        @Override
        protected void processTextPosition(TextPosition text) {
            characters++;
            require(characters <= MAX_CHARACTERS && characters - charactersBeforePage <= MAX_CHARACTERS_ON_A_PAGE);
            Matrix place = text.getTextMatrix();
            if (Math.abs(place.getShearY()) > Math.abs(place.getScaleX()) / 20
                    && Math.abs(place.getScaleX()) > Math.abs(place.getShearY()) / 20) {
                stamps.append(text.getUnicode());
            } else {
                super.processTextPosition(text);
            }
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
