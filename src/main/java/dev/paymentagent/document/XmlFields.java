package dev.paymentagent.document;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.XMLConstants;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.transform.Source;

/**
 * The short texts of an XML file by their paths, such as {@code LegalMonetaryTotal/PayableAmount}. The file is streamed,
 * and invoice lines and attachments are passed over, so its size does not matter. Paths have no root and no namespaces.
 */
record XmlFields(String root, Map<String, List<String>> values) {

    private static final int MAX_DEPTH = 30;
    private static final int MAX_PATH = 300;
    private static final int MAX_TEXT = 1000;
    private static final int MAX_VALUES = 5000;

    /** Peppol delivers an invoice inside this element, after a header. The invoice then counts as the root. */
    private static final String ENVELOPE = "StandardBusinessDocument";

    private static final Pattern PASSED_OVER =
            Pattern.compile(".*(?:Line|LineItem|Attachment|BinaryObject|Extensions)");

    static XmlFields read(Source xml) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
        try {
            return read(factory.createXMLStreamReader(xml));
        } catch (XMLStreamException broken) {
            throw DocumentProblems.unreadable("is damaged: its XML is not well formed"
                    + (broken.getLocation() == null
                            ? ""
                            : " at line " + broken.getLocation().getLineNumber()));
        }
    }

    /** Every value whose whole path matches the pattern. An attribute's path ends in {@code @} and its name. */
    List<String> all(String pattern) {
        Pattern wanted = Pattern.compile(pattern);
        return values.entrySet().stream()
                .filter(field -> wanted.matcher(field.getKey()).matches())
                .flatMap(field -> field.getValue().stream())
                .toList();
    }

    /** The first value of the first pattern that has one. */
    Optional<String> first(String... patterns) {
        return Stream.of(patterns).flatMap(pattern -> all(pattern).stream()).findFirst();
    }

    private static XmlFields read(XMLStreamReader xml) throws XMLStreamException {
        Map<String, List<String>> values = new LinkedHashMap<>();
        List<String> open = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        String root = "";
        int passedOverAt = Integer.MAX_VALUE;
        int count = 0;
        while (xml.hasNext()) {
            int event = xml.next();
            boolean wanted = open.size() < passedOverAt;
            if (event == XMLStreamConstants.DTD) {
                throw DocumentProblems.unreadable(
                        "has a DOCTYPE, which could declare an external entity. An e-invoice needs none");
            } else if (open.isEmpty() && xml.hasName() && xml.getLocalName().equals(ENVELOPE)) {
                continue;
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                if (open.isEmpty() && root.equals(ENVELOPE + "Header")) {
                    values.clear();
                }
                root = open.isEmpty() ? xml.getLocalName() : root;

                open.add(xml.getLocalName());
                text.setLength(0);
                passedOverAt = wanted
                                && open.size() > 1
                                && PASSED_OVER.matcher(xml.getLocalName()).matches()
                        ? open.size()
                        : passedOverAt;
                String currency = open.size() < passedOverAt ? xml.getAttributeValue(null, "currencyID") : null;
                count += currency == null ? 0 : add(values, open, "@currencyID", currency);
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                count += wanted ? add(values, open, "", text.toString()) : 0;
                passedOverAt = open.size() == passedOverAt ? Integer.MAX_VALUE : passedOverAt;
                open.remove(open.size() - 1);
                text.setLength(0);
            } else if (wanted && xml.isCharacters() && text.length() <= MAX_TEXT) {
                text.append(text.isEmpty() ? xml.getText().stripLeading() : xml.getText());
            }
            if (open.size() > MAX_DEPTH || count > MAX_VALUES) {
                throw DocumentProblems.tooLarge("has XML that is nested deeper than " + MAX_DEPTH
                        + " levels, or has more than " + MAX_VALUES + " fields outside its lines");
            }
        }
        return new XmlFields(root, values);
    }

    private static int add(Map<String, List<String>> values, List<String> open, String attribute, String text) {
        if (text.isBlank()
                || text.length() > MAX_TEXT
                || open.stream().mapToInt(String::length).sum() > MAX_PATH) {
            return 0;
        }
        values.computeIfAbsent(String.join("/", open.subList(1, open.size())) + attribute, path -> new ArrayList<>())
                .add(text.strip());
        return 1;
    }
}
