package dev.paymentagent.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.paymentagent.payment.InvalidInputException;
import dev.paymentagent.support.StrictJson;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.Currency;
import java.util.regex.Pattern;
import javax.xml.transform.stream.StreamSource;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.parser.ParseSettings;
import org.jsoup.parser.Parser;

/** Tells a document's format from its content, and hands it to the reader for that format. */
record InvoiceReader(Currency defaultCurrency) {

    private static final int HEAD = 4096;
    private static final int MAX_TAGS = 30_000;
    private static final int MAX_HTML = 1024 * 1024;
    private static final Pattern XML =
            Pattern.compile("\\s*<(?:\\?xml|!--|!DOCTYPE|(?:\\w+:)?(?:Invoice|CreditNote|CrossIndustry))");
    private static final Pattern HTML = Pattern.compile(
            "(?is)\\s*<.{0,500}?(?:<html|doctype html|<body).*|\\s*<(?:!doctype html|html|body|div|table|p)\\b.*");
    private static final Pattern MIME =
            Pattern.compile("(?is)(?=(?:[\\w-]+:|From ))(?:[^\\r\\n]++\\r?\\n){0,400}?(?:mime-version|content-type):");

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

    /** Any file but an e-mail. */
    Invoice readAttachment(byte[] file) {
        String head = headOf(file, HEAD);
        if (head.substring(0, Math.min(head.length(), 1024)).contains("%PDF-")) {
            return new PdfReader(this).read(file);
        }
        // An XML file names its own encoding.
        if (isXml(head.replaceFirst("^\u00ef\u00bb\u00bf", ""))) {
            int start = head.indexOf('<');
            return readXml(new StreamSource(new ByteArrayInputStream(file, start, file.length - start)));
        }
        return readPlain(decode(file));
    }

    private static String decode(byte[] file) {
        try {
            return StrictJson.decode("it", file, UTF_8);
        } catch (InvalidInputException notText) {
            throw DocumentProblems.unreadable(
                    "is not a PDF, an e-invoice, an e-mail or text in UTF-8. A scan or a picture cannot be read");
        }
    }

    Invoice readPrinted(String text) {
        if (text.codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw DocumentProblems.unreadable(
                    "has no text. A scan or a picture cannot be read: send its text, or give the amount");
        }
        return new PrintedInvoiceReader(text, defaultCurrency).read();
    }

    /** The text of a web page or an e-mail, with a line for each row and paragraph. */
    static String textOfHtml(String html) {
        if (html.length() > MAX_HTML || html.chars().filter(c -> c == '<').count() > MAX_TAGS) {
            throw DocumentProblems.tooLarge("has more than 1 MB of HTML, or more than " + MAX_TAGS + " tags");
        }
        // The HTML parser repairs tags by copying them, which a small file can make it do millions of times.
        Element body =
                Jsoup.parse(html.replaceAll("\\s+", " "), "", Parser.xmlParser().settings(ParseSettings.htmlDefault));
        body.select("title, style, script").forEach(Element::remove);
        body.select("td, th").forEach(cell -> cell.prependText("  "));
        body.select("tr, p, div, li, br, h1, h2, h3, h4")
                .forEach(block -> block.prependText("\n").appendText("\n"));
        return body.wholeText();
    }

    private Invoice readPlain(String sent) {
        String text = sent.startsWith("\uFEFF") ? sent.substring(1) : sent;
        String head = text.substring(0, Math.min(text.length(), HEAD));
        if (isXml(head)) {
            return readXml(new StreamSource(new StringReader(text.strip())));
        }
        return readPrinted(HTML.matcher(head).matches() ? textOfHtml(text) : text);
    }

    private static Invoice readXml(StreamSource xml) {
        return EInvoiceReader.read(xml)
                .orElseThrow(() -> DocumentProblems.unreadable("is XML, but not an invoice in UBL, CII or ZUGFeRD"));
    }

    private static boolean isXml(String head) {
        return XML.matcher(head).lookingAt() && !HTML.matcher(head).matches();
    }

    /** An e-mail that was copied from a screen has no MIME headers, and is read as text. */
    private static boolean isEmail(String head) {
        return MIME.matcher(head).lookingAt();
    }

    private static String headOf(byte[] file, int length) {
        return new String(file, 0, Math.min(file.length, length), StandardCharsets.ISO_8859_1);
    }
}
