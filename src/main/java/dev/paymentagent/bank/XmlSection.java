package dev.paymentagent.bank;

import static java.util.Objects.requireNonNullElse;

import com.ibm.icu.text.CharsetDetector;
import dev.paymentagent.payment.InvalidInputException;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * One element of a report, with the short texts inside it by their paths, such as {@code Refs/EndToEndId}. A report is streamed
 * section by section, so its size does not matter. Namespaces are ignored, and no schema is applied: banks' files often fail theirs.
 */
final class XmlSection {
    private static final int MAX_DEPTH = 40;
    private static final int MAX_PATHS = 500;
    private static final int MAX_TEXT = 600;

    /** The parser keeps a comment or an attribute in memory whole. */
    private static final int MAX_CHARACTERS_AT_ONCE = 1_000_000;

    final String name;
    private final @Nullable XmlSection parent;
    private final Map<String, String> values = new HashMap<>();
    private final List<String> open = new ArrayList<>();

    private XmlSection(String name, @Nullable XmlSection parent) {
        this.name = name;
        this.parent = parent;
    }

    /** Hands over each element with one of these names when it ends. Its parents then have only what stood before it. */
    static void read(InputStream bytes, Set<String> names, Consumer<XmlSection> ended)
            throws IOException, XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        Text source = new Text(bytes);
        XMLStreamReader xml = factory.createXMLStreamReader(source);
        XmlSection section = new XmlSection("", null);
        StringBuilder text = new StringBuilder();
        int depth = 0;
        while (xml.hasNext()) {
            int event = xml.next();
            source.sinceLastEvent = 0;
            if (event == XMLStreamConstants.DTD || depth > MAX_DEPTH) {
                throw new InvalidInputException("has a DOCTYPE, or is nested more deeply than a bank report");
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                depth++;
                text.setLength(0);
                section = section.enter(xml, names);
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                depth--;
                section = section.leave(text.toString().strip(), ended);
                text.setLength(0);
            } else if (xml.isCharacters() && text.length() < MAX_TEXT) {
                text.append(text.isEmpty() ? xml.getText().stripLeading() : xml.getText());
            }
        }
    }

    /** The text at the first of these paths that has one, or else an empty string. A repeated element's texts are joined by spaces. */
    String text(String... paths) {
        return Stream.of(paths)
                .map(values::get)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    boolean hasAnyUnder(String element) {
        return values.keySet().stream().anyMatch(path -> path.startsWith(element + "/"));
    }

    XmlSection parent() {
        return parent == null ? this : parent;
    }

    private XmlSection enter(XMLStreamReader xml, Set<String> names) {
        if (names.contains(xml.getLocalName())) {
            return new XmlSection(xml.getLocalName(), this);
        }
        open.add(xml.getLocalName());
        put("@Ccy", requireNonNullElse(xml.getAttributeValue(null, "Ccy"), ""));
        return this;
    }

    private XmlSection leave(String text, Consumer<XmlSection> ended) {
        if (open.isEmpty()) {
            ended.accept(this);
            return parent();
        }
        put("", text);
        open.remove(open.size() - 1);
        return this;
    }

    private void put(String attribute, String text) {
        if (!text.isEmpty() && values.size() < MAX_PATHS) {
            values.merge(
                    String.join("/", open) + attribute,
                    text,
                    (first, more) -> first.length() < MAX_TEXT ? first + " " + more : first);
        }
    }

    /** An editor can save a file in another encoding than it declares, and put a blank line before it. */
    private static final class Text extends FilterReader {
        private long sinceLastEvent;

        Text(InputStream bytes) throws IOException {
            super(new BufferedReader(requireNonNullElse(
                    new CharsetDetector().getReader(new BufferedInputStream(bytes), null), Reader.nullReader())));
            int next;
            do {
                in.mark(1);
                next = in.read();
            } while (next == '\uFEFF' || Character.isWhitespace(next));
            in.reset();
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            sinceLastEvent += count;
            if (sinceLastEvent > MAX_CHARACTERS_AT_ONCE) {
                throw new InvalidInputException("has a text or a comment of more than a million characters");
            }
            return count;
        }
    }
}
