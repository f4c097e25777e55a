package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.language.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.xml.transform.stream.StreamSource;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;
import org.jsoup.parser.ParseSettings;
import org.jsoup.parser.Parser;
import org.jspecify.annotations.Nullable;

/** Tells a document's format from its content, and hands it to the reader for that format. */
record InvoiceReader(Currency defaultCurrency, ScanReader scans) {

    private static final int HEAD = 4096;
    private static final int MAX_TAGS = 30_000;
    private static final int MAX_HTML = 1024 * 1024;

    private static final Pattern MARKUP =
            Pattern.compile("(?:\u00ef\u00bb\u00bf|\uFEFF)?\\s*<(?:\\?xml|!|[\\w:.-]+[\\s/>])");
    private static final Pattern HTML = Pattern.compile(
            "(?is)[^<]*<.{0,500}?(?:<html|doctype html|<body).*|[^<]*<(?:!doctype html|html|head|meta|style|body|div|table|p|h\\d|span|pre|b|center|section|main)[\\s>].*");
    private static final Pattern MIME =
            Pattern.compile("(?is)(?=(?:[\\w-]+:|From ))(?:[^\\r\\n]++\\r?\\n){0,400}?(?:mime-version|content-type):");
    private static final Pattern PICTURE =
            Pattern.compile("(?s)\\x89PNG|\\xFF\\xD8\\xFF|GIF8[79]a|II\\*\\x00|MM\\x00\\*|RIFF....WEBP|\\x00...ftyp");
    private static final Pattern BINARY = Pattern.compile("[\\x01-\\x08\\x0E-\\x19]|\\x00\\x00");

    Invoice readFile(byte[] file) {
        return isEmail(headOf(file, 16 * HEAD)) ? new EmailReader(this).read(file) : readAttachment(file);
    }

    Invoice readText(String text) {
        String head = text.substring(0, Math.min(text.length(), 16 * HEAD));
        if (head.startsWith("%PDF-")) {
            throw DocumentProblems.unreadable("is a PDF, so send it as base64 or upload it");
        }
        return isEmail(head) ? new EmailReader(this).read(text.getBytes(UTF_8)) : readPlain(text);
    }

    /** Any file but an e-mail. XML and HTML name their own encoding. */
    Invoice readAttachment(byte[] file) {
        String head = headOf(file, HEAD);
        if (head.substring(0, Math.min(head.length(), 1024)).contains("%PDF-")) {
            return new PdfReader(this).read(file);
        }
        if (PICTURE.matcher(head).lookingAt()) {
            return readScan(List.of(scans.ofFile(file)), "").orElseGet(() -> Invoice.unread("A picture was not read."));
        }
        if (MARKUP.matcher(head).lookingAt() && !HTML.matcher(head).matches()) {
            int start = head.indexOf('<');
            return EInvoiceReader.require(new StreamSource(new ByteArrayInputStream(file, start, file.length - start)));
        }
        if (MARKUP.matcher(head).lookingAt() && head.toLowerCase(Locale.ROOT).contains("charset")) {
            return readHtml(file, null);
        }
        String text = TextFile.of(file).map(TextFile::text).orElse("\u0001");
        if (BINARY.matcher(text).find()) {
            throw DocumentProblems.unreadable(
                    "is not a PDF, an e-invoice, an e-mail, a picture or text. Send it as a PDF");
        }
        return readPlain(text);
    }

    /** Empty unless an amount can be read in the pictures. */
    Optional<Invoice> readScan(List<ScanReader.Picture> pictures, String otherText) {
        Function<ScanReader.Layout, Optional<Invoice>> reading = layout -> Optional.of(scans.read(pictures, layout))
                .filter(text -> text.codePoints().anyMatch(Character::isDigit))
                .map(text -> readPrinted(text + "\n" + otherText).scanned())
                .filter(invoice -> !invoice.candidates().isEmpty());
        Optional<Invoice> upright = reading.apply(ScanReader.Layout.UPRIGHT);
        Predicate<Invoice> isBill = invoice -> invoice.kind().looksLikeBill();
        return upright.filter(isBill)
                .or(() -> reading.apply(ScanReader.Layout.TURNED).filter(isBill))
                .or(() -> upright);
    }

    Invoice readPrinted(String text) {
        if (text.codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw DocumentProblems.unreadable("has no text");
        }
        return new PrintedInvoiceReader(text, defaultCurrency).read();
    }

    private Invoice readHtml(byte[] html, @Nullable String charset) {
        Invoice page = readPrinted(textOfHtml(html, charset));
        boolean hasPicture = headOf(html, MAX_HTML).toLowerCase(Locale.ROOT).contains("<img");
        return page.with(
                new Invoice.Remarks(
                        List.of(), hasPicture ? List.of("A picture in the page was not read.") : List.of(), List.of()),
                "");
    }

    /** The text of a web page or an e-mail, with a line for each row and paragraph. A null charset is read from the page. */
    static String textOfHtml(byte[] html, @Nullable String charset) {
        if (html.length > MAX_HTML
                || headOf(html, MAX_HTML).chars().filter(c -> c == '<').count() > MAX_TAGS) {
            throw DocumentProblems.tooLarge("has more than 1 MB of HTML, or more than " + MAX_TAGS + " tags");
        }
        try {
            // The HTML parser repairs tags by copying them, which a small file can make it do millions of times.
            Element body = Jsoup.parse(
                    new ByteArrayInputStream(html),
                    charset,
                    "",
                    Parser.xmlParser().settings(ParseSettings.htmlDefault));
            body.select("title, style, script").forEach(Element::remove);
            body.nodeStream(TextNode.class)
                    .forEach(words -> words.text(words.getWholeText().replaceAll("\\s+", " ")));
            body.select("img[alt]").forEach(picture -> picture.prependText(" " + picture.attr("alt") + " "));
            body.select("td, th").forEach(cell -> cell.prependText("   "));
            body.select("tr, p, div, li, br, h1, h2, h3, h4")
                    .forEach(block -> block.prependText("\n").appendText("\n"));
            return body.wholeText();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private Invoice readPlain(String sent) {
        String text = sent.startsWith("\uFEFF") ? sent.substring(1) : sent;
        String head = text.substring(0, Math.min(text.length(), HEAD));
        if (!MARKUP.matcher(head).lookingAt()) {
            return readPrinted(text);
        }
        return HTML.matcher(head).matches()
                ? readHtml(text.getBytes(UTF_8), "UTF-8")
                : EInvoiceReader.require(new StreamSource(new StringReader(text.strip())));
    }

    /** HTML and XML are left without a type, because a browser could run them. */
    static String mediaTypeOf(byte[] file) {
        String head = headOf(file, 16 * HEAD);
        if (isEmail(head)) {
            return "message/rfc822";
        }
        return head.startsWith("%PDF-")
                ? "application/pdf"
                : head.startsWith("\u0089PNG")
                        ? "image/png"
                        : head.startsWith("\u00ff\u00d8\u00ff") ? "image/jpeg" : "application/octet-stream";
    }

    /** An e-mail that was copied from a screen has no MIME headers, and is read as text. */
    private static boolean isEmail(String head) {
        return MIME.matcher(head).lookingAt();
    }

    private static String headOf(byte[] file, int length) {
        return new String(file, 0, Math.min(file.length, length), StandardCharsets.ISO_8859_1);
    }
}
