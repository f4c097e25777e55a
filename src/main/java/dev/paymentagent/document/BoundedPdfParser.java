package dev.paymentagent.document;

import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.cos.COSObjectKey;
import org.apache.pdfbox.cos.COSStream;
import org.apache.pdfbox.filter.FilterFactory;
import org.apache.pdfbox.io.RandomAccessReadBuffer;
import org.apache.pdfbox.pdfparser.PDFParser;
import org.jspecify.annotations.Nullable;

/**
 * PDFBox's parser with limits. PDFBox expands a stream in memory however large it grows, so each stream is first
 * expanded here under a limit. Pictures are set aside without being expanded.
 */
final class BoundedPdfParser extends PDFParser {

    static final int MAX_STREAM_BYTES = 2 * 1024 * 1024;
    private static final int MAX_TOTAL_BYTES = 16 * 1024 * 1024;
    private static final int MAX_OBJECTS = 300_000;
    private static final int MAX_FILTERS = 3;
    private static final int MAX_ROW_BITS = 1024 * 1024;
    static final Set<String> TEXT_FILTERS = Set.of(
            "FlateDecode",
            "Fl",
            "LZWDecode",
            "LZW",
            "ASCII85Decode",
            "A85",
            "ASCIIHexDecode",
            "AHx",
            "RunLengthDecode",
            "RL");

    private static final class TooLargeException extends RuntimeException {}

    private final Set<COSStream> encrypted = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<PdfPicture> pictures = new ArrayList<>();
    private long pictureBytes;
    private long expanded;
    private long packedObjects;
    private int objects;

    /** PDFBox catches some exceptions and carries on, so a refusal is also kept here. */
    private @Nullable RuntimeException refusal;

    BoundedPdfParser(byte[] file) throws IOException {
        super(new RandomAccessReadBuffer(file));
    }

    /** The pictures that are large enough to be a scanned page, in the order in which they were met. */
    List<PdfPicture> pictures() {
        return pictures;
    }

    void throwIfRefused() {
        if (refusal != null) {
            throw refusal;
        }
    }

    RuntimeException refuse(RuntimeException why) {
        refusal = requireNonNullElse(refusal, why);
        return refusal;
    }

    /** An encrypted stream can be measured only here, once it has been decrypted. */
    @Override
    protected synchronized @Nullable COSBase parseObjectDynamically(COSObjectKey key, boolean requireExisting)
            throws IOException {
        COSBase object = super.parseObjectDynamically(key, requireExisting);
        return object instanceof COSStream stream && encrypted.remove(stream) ? bounded(stream) : object;
    }

    @Override
    protected COSBase parseDirObject() throws IOException {
        if (++objects > MAX_OBJECTS) {
            throw refuse(DocumentProblems.tooLarge("is a PDF with more than " + MAX_OBJECTS + " objects"));
        }
        return super.parseDirObject();
    }

    @Override
    protected COSStream parseCOSStream(COSDictionary dictionary) throws IOException {
        throwIfRefused();
        COSStream stream = super.parseCOSStream(dictionary);
        if (securityHandler == null) {
            return bounded(stream);
        }
        encrypted.add(stream);
        return stream;
    }

    private COSStream bounded(COSStream stream) throws IOException {
        List<COSName> filters = filtersOf(stream);
        boolean picture = COSName.IMAGE.equals(stream.getCOSName(COSName.SUBTYPE))
                || !filters.stream().map(COSName::getName).allMatch(TEXT_FILTERS::contains);
        if (picture) {
            setAside(stream, filters);
            return emptied(stream);
        }
        try {
            long before = expanded;
            expand(stream, filters);
            // Packed objects stay in memory once they are parsed, and take many times their size.
            packedObjects += stream.containsKey(COSName.FIRST) ? expanded - before : 0;
            if (packedObjects > MAX_STREAM_BYTES) {
                throw new TooLargeException();
            }
            return stream;
        } catch (TooLargeException tooLarge) {
            // Text can be read without the shapes of its letters.
            boolean font = stream.containsKey(COSName.LENGTH1)
                    || stream.getNameAsString(COSName.SUBTYPE, "").matches("\\w+C|OpenType");
            if (font && expanded <= MAX_TOTAL_BYTES) {
                return emptied(stream);
            }
            throw refuse(DocumentProblems.tooLarge(
                    "is a PDF that expands past the limit of 2 MB for one part, or 16 MB in all"));
        }
    }

    /** One more than may be read is kept, so that too many pages are refused and not left out. */
    private void setAside(COSStream stream, List<COSName> filters) throws IOException {
        long pixels = (long) stream.getInt(COSName.WIDTH, 0) * stream.getInt(COSName.HEIGHT, 0);
        if (pixels >= ScanReader.MIN_PIXELS
                && pictures.size() <= ScanReader.MAX_PAGES
                && pictureBytes <= DocumentRequest.MAX_BYTES
                && filters.size() <= MAX_FILTERS
                && !rowsAreTooLong(stream.getDictionaryObject(COSName.DP, COSName.DECODE_PARMS))) {
            try (InputStream raw = stream.createRawInputStream()) {
                byte[] packed = raw.readAllBytes();
                pictureBytes += packed.length;
                pictures.add(new PdfPicture(new COSDictionary(stream), filters, packed));
            }
        }
    }

    private void expand(COSStream stream, List<COSName> filters) throws IOException {
        if (filters.size() > MAX_FILTERS
                || rowsAreTooLong(stream.getDictionaryObject(COSName.DP, COSName.DECODE_PARMS))
                || rowsAreTooLong(stream.getDictionaryObject(COSName.DECODE_PARMS))) {
            throw new TooLargeException();
        }
        InputStream data = stream.createRawInputStream();
        if (filters.isEmpty()) {
            data.transferTo(new Limited());
        }
        for (int i = 0; i < filters.size(); i++) {
            Limited out = new Limited();
            FilterFactory.INSTANCE.getFilter(filters.get(i)).decode(data, out, stream, i);
            data = new ByteArrayInputStream(out.kept.toByteArray());
        }
    }

    /** A predictor makes room for a whole row before it reads any. */
    private static boolean rowsAreTooLong(@Nullable COSBase parameters) {
        if (parameters instanceof COSArray each) {
            return IntStream.range(0, each.size())
                    .mapToObj(each::getObject)
                    .anyMatch(one -> one instanceof COSDictionary && rowsAreTooLong(one));
        }
        return parameters instanceof COSDictionary row
                && Math.abs((double) row.getInt(COSName.COLUMNS, 1)
                                * row.getInt(COSName.COLORS, 1)
                                * row.getInt(COSName.BITS_PER_COMPONENT, 8))
                        > MAX_ROW_BITS;
    }

    private static List<COSName> filtersOf(COSStream stream) {
        COSBase filters = stream.getFilters();
        Stream<? extends @Nullable COSBase> each =
                filters instanceof COSArray array ? array.toList().stream() : Stream.ofNullable(filters);
        return each.map(filter -> filter instanceof COSName name ? name : COSName.NONE)
                .toList();
    }

    private static COSStream emptied(COSStream stream) throws IOException {
        stream.removeItem(COSName.FILTER);
        stream.createRawOutputStream().close();
        return stream;
    }

    private final class Limited extends OutputStream {

        final ByteArrayOutputStream kept = new ByteArrayOutputStream();

        @Override
        public void write(int one) {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            expanded += length;
            if (kept.size() + (long) length > MAX_STREAM_BYTES || expanded > MAX_TOTAL_BYTES) {
                throw new TooLargeException();
            }
            kept.write(bytes, offset, length);
        }
    }
}
