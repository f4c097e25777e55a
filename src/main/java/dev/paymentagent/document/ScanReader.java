package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.remote.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** Reads the text in one document's pictures with tesseract. It runs as a child process, and all the pictures share its limits. */
final class ScanReader {
    static final long MAX_PIXELS = 50_000_000;
    static final int MAX_PAGES = 10;
    private static final Duration MAX_TIME = Duration.ofSeconds(40);
    private static final int MAX_TEXT_BYTES = 200_000;

    /** Anything smaller is a logo or a signature. */
    static final long MIN_PIXELS = 100_000;

    /** Writes a picture into a folder, and returns its file. Empty if it is of a kind that cannot be read. */
    interface Picture {
        Optional<Path> writeInto(Path folder) throws IOException;
    }

    /** How tesseract is to look at a page. */
    enum Layout {
        /** Keeps each label on one line with its amount. */
        UPRIGHT("6"),
        /** Finds which way is up, as a phone's photograph needs. It may split a table into columns. */
        TURNED("1");

        private final String mode;

        Layout(String mode) {
            this.mode = mode;
        }
    }

    private static final Logger log = LoggerFactory.getLogger(ScanReader.class);

    private final DocumentSettings settings;
    private final Deadline deadline;
    private int pages;
    private boolean missing;

    ScanReader(DocumentSettings settings) {
        this(settings, MAX_TIME);
    }

    ScanReader(DocumentSettings settings, Duration maxTime) {
        this.settings = settings;
        this.deadline = Deadline.after(maxTime);
        this.missing = settings.tesseract().isBlank();
    }

    /** Why a document that is only pictures has given no text. */
    String whyUnread() {
        return missing
                ? "A scan or a picture is read only if the program tesseract is installed, as by \"apt-get install tesseract-ocr\". Until then, send its text, or give the amount and the payee"
                : "No amount could be read in its pictures. Send a sharp PNG, JPEG, TIFF or PDF, or give the amount and the payee";
    }

    /** Checks a picture's header before tesseract sees it. That program would take any other file for a list of paths and URLs to read. */
    Picture ofFile(byte[] image) {
        return folder -> checked(Files.write(folder.resolve("picture"), image));
    }

    Optional<Path> checked(Path file) throws IOException {
        try (ImageInputStream in = ImageIO.createImageInputStream(file.toFile())) {
            Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
            if (!readers.hasNext()) {
                return Optional.empty();
            }
            ImageReader header = readers.next();
            try {
                header.setInput(in);
                return isWorthReading(header) ? Optional.of(file) : Optional.empty();
            } catch (IOException | IllegalStateException | IndexOutOfBoundsException damaged) {
                return Optional.empty();
            } finally {
                header.dispose();
            }
        }
    }

    /** Counts a page against the limits. Returns false if it is too small to be one. */
    boolean admit(long width, long height) {
        if (width * height > MAX_PIXELS) {
            throw DocumentProblems.tooLarge("has a picture of more than 50 million pixels");
        }
        boolean page = width > 0 && width * height >= MIN_PIXELS;
        if (page && ++pages > MAX_PAGES) {
            throw DocumentProblems.tooLarge("has more than " + MAX_PAGES + " scanned pages");
        }
        return page;
    }

    /** Empty if tesseract is not installed, or found no text. */
    String read(List<Picture> pictures, Layout layout) {
        pages = 0;
        StringBuilder text = new StringBuilder();
        for (Picture picture : pictures) {
            if (!missing) {
                text.append(read(picture, layout)).append('\n');
            }
        }
        return text.toString().strip();
    }

    private String read(Picture picture, Layout layout) {
        try {
            Path folder = Files.createTempDirectory("scan");
            try {
                Optional<Path> file = picture.writeInto(folder);
                return file.isEmpty() ? "" : recognise(file.get(), folder.resolve("text"), layout);
            } finally {
                FileSystemUtils.deleteRecursively(folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Only a TIFF has several pages. */
    private boolean isWorthReading(ImageReader header) throws IOException {
        String format = header.getFormatName().toLowerCase(Locale.ROOT);
        if (!format.matches("png|jpeg|gif|tiff?")) {
            return false;
        }
        int count = format.startsWith("tif") ? header.getNumImages(true) : 1;
        boolean any = false;
        for (int page = 0; page < count; page++) {
            any |= admit(header.getWidth(page), header.getHeight(page));
        }
        return any;
    }

    private String recognise(Path picture, Path output, Layout layout) throws IOException {

        ProcessBuilder command = new ProcessBuilder(
                        settings.tesseract(),
                        picture.toString(),
                        "stdout",
                        "-l",
                        settings.scanLanguages(),
                        "--psm",
                        layout.mode,
                        "-c",
                        "preserve_interword_spaces=1")
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD);
        // The service's own variables hold its secrets.
        command.environment()
                .keySet()
                .removeIf(name -> !name.matches("(?i)PATH|TESSDATA_PREFIX|LD_LIBRARY_PATH|SYSTEMROOT"));
        command.environment().put("OMP_THREAD_LIMIT", "1");
        Process process;
        try {
            process = command.start();
        } catch (IOException notInstalled) {
            missing = true;
            return "";
        }
        try {
            if (!process.waitFor(deadline.left().toMillis(), TimeUnit.MILLISECONDS)) {
                throw DocumentProblems.tooLarge("is a scan that takes too long to read. Send fewer or cleaner pages");
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            return "";
        } finally {
            process.destroyForcibly();
        }
        if (process.exitValue() != 0) {
            log.warn(
                    "tesseract ended with status {}. The picture is damaged, or a language in payments.documents.scan-languages is not installed",
                    process.exitValue());
            return "";
        }
        try (InputStream text = Files.newInputStream(output)) {
            return new String(text.readNBytes(MAX_TEXT_BYTES), UTF_8);
        }
    }
}
