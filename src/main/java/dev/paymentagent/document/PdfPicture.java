package dev.paymentagent.document;

import dev.paymentagent.payment.RefusedException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.apache.pdfbox.cos.COSArray;
import org.apache.pdfbox.cos.COSBase;
import org.apache.pdfbox.cos.COSDictionary;
import org.apache.pdfbox.cos.COSName;
import org.apache.pdfbox.filter.FilterFactory;

/** A picture in a PDF, still packed. It is unpacked onto the disk under a limit, so that neither it nor its page is ever drawn in memory. */
final class PdfPicture {
    private static final int MOST_BYTES_FOR_A_PIXEL = 3;

    private static final class TooLargeException extends RuntimeException {}

    private final COSDictionary description;
    private final List<COSName> filters;
    private final byte[] packed;

    PdfPicture(COSDictionary description, List<COSName> filters, byte[] packed) {
        this.description = description;
        this.filters = filters;
        this.packed = packed;
    }

    Optional<Path> writeInto(Path folder, ScanReader scans) {
        int width = description.getInt(COSName.WIDTH, 0);
        int height = description.getInt(COSName.HEIGHT, 0);
        boolean jpeg = filters.contains(COSName.DCT_DECODE);
        if (!jpeg && !scans.admit(width, height)) {
            return Optional.empty();
        }
        try {
            Path data = Files.write(folder.resolve("packed"), packed);
            for (int step = 0; step < filters.size() && !filters.get(step).equals(COSName.DCT_DECODE); step++) {
                data = unpack(
                        data, step, Math.min((long) width * height, ScanReader.MAX_PIXELS) * MOST_BYTES_FOR_A_PIXEL);
            }
            return jpeg ? scans.checked(data) : withHeader(data, width, height);
        } catch (RefusedException overLimit) {
            throw overLimit;
        } catch (IOException | RuntimeException unreadable) {
            return Optional.empty();
        }
    }

    private Path unpack(Path from, int step, long limit) throws IOException {
        COSName filter = filters.get(step);
        if (filter.equals(COSName.CCITTFAX_DECODE)
                ? !faxFits(step)
                : !BoundedPdfParser.TEXT_FILTERS.contains(filter.getName())) {
            throw new IOException("This kind of picture cannot be unpacked under a limit");
        }
        Path to = from.resolveSibling("step" + step);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(from));
                OutputStream out = new Limited(new BufferedOutputStream(Files.newOutputStream(to)), limit)) {
            FilterFactory.INSTANCE.getFilter(filter).decode(in, out, description, step);
        }
        return to;
    }

    /** The fax decoder makes room for the size that its own parameters give. */
    private boolean faxFits(int step) {
        COSBase all = description.getDictionaryObject(COSName.DP, COSName.DECODE_PARMS);
        COSBase own = all instanceof COSArray each && step < each.size() ? each.getObject(step) : all;
        return own instanceof COSDictionary fax
                && (long) fax.getInt(COSName.COLUMNS, 1728)
                                * Math.max(fax.getInt(COSName.ROWS, 0), description.getInt(COSName.HEIGHT))
                        <= ScanReader.MAX_PIXELS;
    }

    /** Makes bare pixels a Netpbm file. Their number of bytes shows whether they are black and white, grey or in colour. */
    private static Optional<Path> withHeader(Path pixels, int width, int height) throws IOException {
        long size = Files.size(pixels);
        Path file = pixels.resolveSibling("picture.pnm");
        if (size == (width + 7L) / 8 * height) {
            Files.writeString(file, "P4 " + width + " " + height + "\n");
            return Optional.of(Files.write(file, darkOnLight(Files.readAllBytes(pixels)), StandardOpenOption.APPEND));
        }
        if (size != (long) width * height && size != 3L * width * height) {
            return Optional.empty();
        }
        Files.writeString(file, (size == (long) width * height ? "P5 " : "P6 ") + width + " " + height + " 255\n");
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.APPEND)) {
            Files.copy(pixels, out);
        }
        return Optional.of(file);
    }

    /** A PDF may use either bit for black. Most of a page is paper, which Netpbm writes as 0. */
    private static byte[] darkOnLight(byte[] bits) {
        BitSet page = BitSet.valueOf(bits);
        if (page.cardinality() > 4L * bits.length) {
            page.flip(0, 8 * bits.length);
        }
        return Arrays.copyOf(page.toByteArray(), bits.length);
    }

    private static final class Limited extends FilterOutputStream {
        private long left;

        Limited(OutputStream out, long limit) {
            super(out);
            this.left = limit;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            left -= length;
            if (left < 0) {
                throw new TooLargeException();
            }
            out.write(bytes, offset, length);
        }
    }
}
