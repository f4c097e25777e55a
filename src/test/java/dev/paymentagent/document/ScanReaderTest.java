package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.paymentagent.testing.Tools;
import java.awt.geom.AffineTransform;
import java.awt.image.AffineTransformOp;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Currency;
import javax.imageio.ImageIO;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.graphics.image.CCITTFactory;
import org.apache.pdfbox.pdmodel.graphics.image.JPEGFactory;
import org.apache.pdfbox.pdmodel.graphics.image.LosslessFactory;
import org.apache.pdfbox.pdmodel.graphics.image.PDImageXObject;
import org.apache.pdfbox.rendering.ImageType;
import org.apache.pdfbox.rendering.PDFRenderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the real tesseract, and scripts in its place where it must misbehave. */
class ScanReaderTest {

    @ParameterizedTest
    @ValueSource(
            strings = {
                "png",
                "jpeg",
                "tiff",
                "email",
                "upside down",
                "pdf jpeg",
                "pdf colour",
                "pdf grey",
                "pdf bits",
                "pdf fax"
            })
    void aScanIsReadInEachOfItsForms(String form) throws IOException {
        Tools.require("tesseract");

        Invoice invoice = reader("tesseract", Duration.ofMinutes(2)).readFile(scan(form));

        assertThat(invoice.due()).isEqualByComparingTo("119.00");
        assertThat(invoice.sellers()).contains("Acme GmbH");
        assertThat(invoice.kind().scanned()
                        && invoice.number().guessed()
                        && !invoice.kind().exact())
                .isTrue();
    }

    @Test
    void withoutTesseractTheRefusalSaysHowToGetIt() throws IOException {
        InvoiceReader reader = reader("no-such-program", Duration.ofMinutes(1));

        assertThat(reader.readFile(scan("pdf jpeg")).candidates()).isEmpty();
        assertThat(reader.scans().whyUnread()).contains("apt-get install tesseract-ocr");
    }

    @Test
    void aProgramThatDoesNotEndIsStopped(@TempDir Path folder) throws IOException {
        InvoiceReader reader = reader(script(folder, "exec sleep 600"), Duration.ofMillis(300));

        assertThatThrownBy(() -> reader.readFile(scan("png"))).hasMessageContaining("takes too long");
        await().until(() -> ProcessHandle.current()
                .children()
                .noneMatch(child -> child.info().commandLine().orElse("").endsWith("sleep 600")));
    }

    @Test
    void tooManyPixelsAndWhatOnlyBeginsLikeAPictureNeverReachIt(@TempDir Path folder) throws IOException {
        InvoiceReader reader = reader(script(folder, "touch " + folder.resolve("ran")), Duration.ofMinutes(1));
        byte[] huge = scan("png");
        ByteBuffer.wrap(huge).putInt(16, 30_000).putInt(20, 30_000);

        assertThatThrownBy(() -> reader.readFile(huge)).hasMessageContaining("50 million pixels");
        assertThat(reader.readFile("GIF89a\n/some/other/picture.png\n".getBytes(UTF_8))
                        .candidates())
                .isEmpty();
        assertThat(folder.resolve("ran")).doesNotExist();
    }

    private static InvoiceReader reader(String command, Duration maxTime) {
        return new InvoiceReader(
                Currency.getInstance("USD"), new ScanReader(new DocumentSettings(true, true, command, "eng"), maxTime));
    }

    private static String script(Path folder, String line) throws IOException {
        Path file = Files.writeString(folder.resolve("program"), "#!/bin/sh\n" + line + "\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"))
                .toString();
    }

    private static byte[] scan(String form) throws IOException {
        BufferedImage page;
        try (PDDocument printed = Loader.loadPDF(SampleInvoices.pdf(SampleInvoices.PRINTED))) {
            page = new PDFRenderer(printed)
                    .renderImageWithDPI(
                            0,
                            250,
                            form.matches("pdf (bits|fax)")
                                    ? ImageType.BINARY
                                    : form.equals("pdf grey") ? ImageType.GRAY : ImageType.RGB);
        }
        if (form.equals("upside down")) {
            BufferedImage turned = new AffineTransformOp(
                            AffineTransform.getQuadrantRotateInstance(2, page.getWidth() / 2.0, page.getHeight() / 2.0),
                            null)
                    .filter(page, null);
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(turned, "png", file);
            return file.toByteArray();
        }
        if (form.equals("email")) {
            return SampleInvoices.email("\r\nSee the picture.", scan("png"))
                    .replace("application/pdf", "image/png")
                    .getBytes(UTF_8);
        }
        if (!form.startsWith("pdf")) {
            ByteArrayOutputStream file = new ByteArrayOutputStream();
            ImageIO.write(page, form, file);
            return file.toByteArray();
        }
        return SampleInvoices.pdf("", pdf -> {
            PDImageXObject picture = form.equals("pdf jpeg")
                    ? JPEGFactory.createFromImage(pdf, page)
                    : form.equals("pdf fax")
                            ? CCITTFactory.createFromImage(pdf, page)
                            : LosslessFactory.createFromImage(pdf, page);
            try (PDPageContentStream content = new PDPageContentStream(pdf, pdf.getPage(0))) {
                content.drawImage(picture, 0, 0, 612, 792);
            }
        });
    }
}
