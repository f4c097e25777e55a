package dev.paymentagent.document;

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

/** Reads the invoice that is attached to an e-mail or, if none is, the e-mail's own text. */
final class EmailReader {

    private static final int MAX_PARTS = 100;
    private static final int MAX_ATTACHMENTS = 3;
    private static final Pattern PART = Pattern.compile("(?im)^(?:--\\S|content-type:)");

    private final InvoiceReader reader;
    private final List<String> plain = new ArrayList<>();
    private final List<String> html = new ArrayList<>();
    private final List<byte[]> attachments = new ArrayList<>();

    EmailReader(InvoiceReader reader) {
        this.reader = reader;
    }

    Invoice read(byte[] file) {
        Message message = parse(file);
        List<String> htmlTexts = html.stream().map(InvoiceReader::textOfHtml).toList();
        Stream.concat(plain.stream(), htmlTexts.stream()).forEach(PrintedInvoiceReader::requireFewDigits);
        List<String> accounts = Stream.concat(plain.stream(), htmlTexts.stream())
                .flatMap(text -> PrintedFields.bankAccountsIn(text).stream())
                .toList();
        if (attachments.isEmpty()) {
            String from = message.getFrom() == null
                    ? ""
                    : message.getFrom().stream()
                            .map(Mailbox::getName)
                            .filter(Objects::nonNull)
                            .collect(joining(", "));
            String body = String.join("\n", plain.stream().allMatch(String::isBlank) ? htmlTexts : plain);
            return reader.readPrinted((from.isEmpty() ? "" : "From: " + from + "\n")
                            + requireNonNullElse(message.getSubject(), "") + "\n" + body)
                    .withBankAccounts(accounts);
        }
        return theInvoice().withBankAccounts(accounts);
    }

    /** A seller often attaches one invoice twice: as data, and as a PDF to look at. */
    private Invoice theInvoice() {
        List<Invoice> all = attachments.size() > MAX_ATTACHMENTS
                ? List.of()
                : attachments.stream().map(reader::readAttachment).toList();
        List<Invoice> exact = all.stream().filter(Invoice::exact).toList();
        if (all.size() == 1
                || exact.stream()
                                .map(invoice -> List.of(
                                        String.valueOf(invoice.number()),
                                        invoice.candidates().get(0).amount()))
                                .distinct()
                                .count()
                        == 1) {
            return (exact.isEmpty() ? all : exact).get(0);
        }
        throw DocumentProblems.unreadable(
                "is an e-mail with several attachments that could be invoices. Send the one to pay");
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
            (kind.startsWith("text/html") ? html : plain).add(text.toString());
        }
    }
}
