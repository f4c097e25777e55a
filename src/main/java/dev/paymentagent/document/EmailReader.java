package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.james.mime4j.dom.Entity;
import org.apache.james.mime4j.dom.Message;
import org.apache.james.mime4j.dom.Multipart;
import org.apache.james.mime4j.dom.SingleBody;
import org.apache.james.mime4j.dom.TextBody;
import org.apache.james.mime4j.dom.address.Mailbox;
import org.apache.james.mime4j.message.DefaultMessageBuilder;
import org.apache.james.mime4j.stream.MimeConfig;

/** Finds the one invoice among an e-mail's attachments and its own text. The e-mail can still cast doubt on it. */
final class EmailReader {

    private static final int MAX_PARTS = 100;
    private static final int MAX_ATTACHMENTS = 6;
    private static final String PICTURE_UNREAD = "A picture in the e-mail was not read.";
    private static final Pattern PART = Pattern.compile("(?im)^(?:--\\S|content-type:)");

    private final InvoiceReader reader;
    private final List<String> plain = new ArrayList<>();
    private final List<String> html = new ArrayList<>();
    private final List<byte[]> attachments = new ArrayList<>();
    private final List<byte[]> pictures = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();

    /** Whether a picture or another unread file is attached, and not merely a part of the text as a logo is. */
    private boolean unreadAttachment;

    EmailReader(InvoiceReader reader) {
        this.reader = reader;
    }

    Invoice read(byte[] file) {
        Message message = parse(file);
        String subject = requireNonNullElse(message.getSubject(), "");
        String from = message.getFrom() == null
                ? ""
                : message.getFrom().stream()
                        .map(Mailbox::getName)
                        .filter(Objects::nonNull)
                        .collect(joining(", "));
        String cover = "Subject: " + subject + "\n"
                + String.join("\n", plain.stream().allMatch(String::isBlank) ? html : plain) + "\n";
        String everyText = subject + "\n" + String.join("\n", plain) + "\n" + String.join("\n", html);
        if (attachments.size() > MAX_ATTACHMENTS) {
            throw DocumentProblems.unreadable(
                    "is an e-mail with more than " + MAX_ATTACHMENTS + " attachments. Send the one to pay");
        }
        List<Invoice> attached =
                attachments.stream().map(reader::readAttachment).toList();
        attached.forEach(one -> unread.addAll(one.remarks().unread()));
        unreadAttachment |= attached.stream()
                .anyMatch(one -> one.text().isEmpty() && !one.kind().exact());
        Invoice invoice = theInvoice(attached).or(this::scannedInvoice).orElse(null);
        if (invoice != null) {
            List<String> doubts = Stream.concat(
                            PrintedDoubts.aboutSubject(subject).stream(),
                            PrintedDoubts.stampsIn(PrintedInvoiceReader.linesOf(everyText), invoice.due()).stream())
                    .toList();
            return invoice.with(new Invoice.Remarks(doubts, unread, PrintedFields.bankAccountsIn(everyText)), cover);
        }
        Invoice body = reader.readPrinted((from.isEmpty() ? "" : "From: " + from + "\n") + cover);
        if (!body.kind().looksLikeBill() && !unread.isEmpty()) {
            return Invoice.unread(unread.get(0))
                    .with(
                            new Invoice.Remarks(
                                    PrintedDoubts.stampsIn(PrintedInvoiceReader.linesOf(everyText), null),
                                    unread,
                                    PrintedFields.bankAccountsIn(everyText)),
                            "");
        }
        List<String> doubts = unreadAttachment
                ? List.of("The invoice may be an attached picture or file, which was not read.")
                : List.of();
        return body.with(new Invoice.Remarks(doubts, unread, PrintedFields.bankAccountsIn(everyText)), "");
    }

    /** Pictures are read only if no other attachment is a bill. Several are taken as the pages of one. */
    private Optional<Invoice> scannedInvoice() {
        Optional<Invoice> scanned = reader.readScan(
                        pictures.stream().map(reader.scans()::ofFile).toList(), "")
                .filter(one -> one.kind().looksLikeBill());
        scanned.ifPresent(any -> unread.removeIf(PICTURE_UNREAD::equals));
        return scanned;
    }

    /** Terms and timesheets are passed over. A seller often attaches one invoice twice: as data, and as a PDF to look at. */
    private static Optional<Invoice> theInvoice(List<Invoice> attached) {
        List<Invoice> exact =
                attached.stream().filter(one -> one.kind().exact()).toList();
        List<Invoice> bills =
                attached.stream().filter(one -> one.kind().looksLikeBill()).toList();
        boolean copies = !exact.isEmpty() && bills.stream().allMatch(one -> isCopyOf(exact.get(0), one));
        if (bills.size() > 1 && !copies) {
            throw DocumentProblems.unreadable(
                    "is an e-mail with several attachments that could be invoices. Send the one to pay");
        }
        return Stream.concat(exact.stream(), bills.stream()).findFirst();
    }

    private static boolean isCopyOf(Invoice data, Invoice other) {
        Invoice.Id number = data.number();
        boolean sameNumber = number == null
                || (other.kind().exact()
                        ? number.equals(other.number())
                        : other.text().contains(number.value()));
        return other.kind().exact()
                ? sameNumber && data.candidates().equals(other.candidates())
                : sameNumber || other.number() == null;
    }

    private Message parse(byte[] file) {
        // The parser builds every part in memory, so they are counted first.
        if (PART.matcher(new String(file, StandardCharsets.ISO_8859_1))
                .results()
                .skip(2L * MAX_PARTS)
                .findAny()
                .isPresent()) {
            throw DocumentProblems.tooLarge("is an e-mail with more than " + MAX_PARTS + " parts");
        }
        DefaultMessageBuilder builder = new DefaultMessageBuilder();
        builder.setMimeEntityConfig(MimeConfig.copy(MimeConfig.PERMISSIVE)
                .setMaxHeaderCount(500)
                .setMaxHeaderLen(64 * 1024)
                .build());
        try {
            Message message = builder.parseMessage(new ByteArrayInputStream(file));
            collect(message);
            return message;
        } catch (IOException broken) {
            throw DocumentProblems.unreadable("is a damaged e-mail");
        }
    }

    private void collect(Entity part) throws IOException {
        String kind = (part.getMimeType() + " " + part.getFilename()).toLowerCase(Locale.ROOT);
        if (part.getBody() instanceof Multipart parts) {
            for (Entity inner : parts.getBodyParts()) {
                collect(inner);
            }
        } else if (part.getBody() instanceof Message forwarded) {
            collect(forwarded);
        } else if (part.getBody() instanceof SingleBody file && kind.matches("\\w+/(?:pdf|xml) .*|.*\\.(?:pdf|xml)")) {
            attachments.add(file.getInputStream().readAllBytes());
        } else if (part.getBody() instanceof TextBody body && kind.matches("text/(?:plain|html) .*")) {
            StringWriter text = new StringWriter();
            body.getReader().transferTo(text);
            if (kind.startsWith("text/html")) {
                html.add(InvoiceReader.textOfHtml(text.toString().getBytes(UTF_8), "UTF-8"));
            } else {
                plain.add(text.toString());
            }
        } else if (!kind.matches("application/(?:x-)?(?:pkcs7|pgp)-signature .*")) {
            unread.add(kind.startsWith("image/") ? PICTURE_UNREAD : "A file in the e-mail was not read.");
            boolean attached =
                    part.getHeader().getField("Content-ID") == null || "attachment".equals(part.getDispositionType());
            unreadAttachment |= attached;
            if (attached
                    && kind.matches("image/.*|.*\\.(?:png|jpe?g|tiff?)")
                    && part.getBody() instanceof SingleBody picture) {
                pictures.add(picture.getInputStream().readAllBytes());
            }
        }
    }
}
