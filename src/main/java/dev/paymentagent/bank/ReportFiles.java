package dev.paymentagent.bank;

import dev.paymentagent.json.StrictJson;
import dev.paymentagent.payment.ErrorCode;
import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.payment.RefusedException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLStreamException;

/** Opens an upload, which is one report or a zip of them. */
final class ReportFiles {
    static final int MAX_MEGABYTES = 512;
    private static final int MOST_FILES = 2000;
    private static final String NOT_A_REPORT = "is not a pain.002, a camt.053 or a camt.054";

    private long bytesLeft = MAX_MEGABYTES * 1024L * 1024;

    private ReportFiles() {}

    /** Returns a note about each file of a zip that was passed over. A report that is damaged refuses the whole upload. */
    static List<String> read(Path upload, ReportReader.Listener listener) throws IOException {
        ReportFiles files = new ReportFiles();
        try (InputStream in = new BufferedInputStream(Files.newInputStream(upload))) {
            in.mark(2);
            boolean zipped = in.read() == 'P' && in.read() == 'K';
            in.reset();
            if (zipped) {
                return files.readZip(upload, listener);
            }
            if (!files.readOne("the file", in, listener)) {
                throw new InvalidInputException("the file " + NOT_A_REPORT);
            }
            return List.of();
        }
    }

    private List<String> readZip(Path upload, ReportReader.Listener listener) throws IOException {
        List<String> skipped = new ArrayList<>();
        // Windows writes names in its own code page, and this charset can read any bytes.
        try (ZipFile zip = new ZipFile(upload.toFile(), StandardCharsets.ISO_8859_1)) {
            if (zip.size() > MOST_FILES) {
                throw new RefusedException(ErrorCode.TOO_LARGE, "A zip may hold at most " + MOST_FILES + " files.");
            }
            List<? extends ZipEntry> entries = zip.stream()
                    .filter(entry -> !entry.isDirectory() && !entry.getName().startsWith("__MACOSX/"))
                    .toList();
            for (ZipEntry entry : entries) {
                String name = StrictJson.quoted(entry.getName());
                try (InputStream in = new BufferedInputStream(zip.getInputStream(entry))) {
                    if (!looksLikeXml(in) || !readOne(name, in, listener)) {
                        skipped.add(name + " " + NOT_A_REPORT + ".");
                    }
                }
            }
            if (skipped.size() == entries.size()) {
                throw new InvalidInputException("the zip holds no pain.002, camt.053 or camt.054");
            }
        } catch (ZipException | EOFException damaged) {
            throw new InvalidInputException("the zip is damaged or has a password. Unpack it, and send its files");
        }
        return skipped;
    }

    private static boolean looksLikeXml(InputStream in) throws IOException {
        in.mark(64);
        String head = new String(in.readNBytes(64), StandardCharsets.ISO_8859_1);
        in.reset();
        return head.matches("(?s)[\\s\\x00\\x80-\\xFF]*<(?!(?i:html|!doctype html)).*");
    }

    private boolean readOne(String name, InputStream in, ReportReader.Listener listener) throws IOException {
        if (!looksLikeXml(in)) {
            throw new InvalidInputException(
                    name + " is not XML, so it " + NOT_A_REPORT + ". Ask your bank for camt.053");
        }
        try {
            return ReportReader.read(new Counted(in), listener);
        } catch (InvalidInputException odd) {
            throw new InvalidInputException(name + " " + odd.getMessage());
        } catch (XMLStreamException broken) {
            throw new InvalidInputException(name + " is damaged or cut short: its XML is not well formed"
                    + (broken.getLocation() == null
                            ? ""
                            : " at line " + broken.getLocation().getLineNumber()));
        }
    }

    /** A small zip can unpack to any size. */
    private final class Counted extends FilterInputStream {
        Counted(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            bytesLeft -= count;
            if (bytesLeft < 0) {
                throw new RefusedException(
                        ErrorCode.TOO_LARGE,
                        "The reports must be at most " + MAX_MEGABYTES + " MB once they are unpacked.");
            }
            return count;
        }
    }
}
