package dev.paymentagent.bank;

import dev.paymentagent.payment.Money;
import java.io.ByteArrayOutputStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Writes an ISO 20022 message. A path such as {@code Dbtr/Nm} stands for elements inside one another. */
final class XmlWriter {
    interface Content {
        void write() throws XMLStreamException;
    }

    interface Message {
        void writeTo(XmlWriter xml) throws XMLStreamException;
    }

    private final XMLStreamWriter out;

    private XmlWriter(XMLStreamWriter out) {
        this.out = out;
    }

    /** @param type such as pain.001.001.09 */
    static byte[] document(String type, String root, Message message) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            XMLStreamWriter out = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(bytes, "UTF-8");
            out.writeStartDocument("UTF-8", "1.0");
            out.writeCharacters("\n");
            out.writeStartElement("Document");
            out.writeDefaultNamespace("urn:iso:std:iso:20022:tech:xsd:" + type);
            out.writeStartElement(root);
            message.writeTo(new XmlWriter(out));
            out.writeEndDocument();
            out.flush();
        } catch (XMLStreamException impossible) {
            throw new IllegalStateException(impossible);
        }
        return bytes.toByteArray();
    }

    void group(String path, Content content) throws XMLStreamException {
        out.writeCharacters("\n");
        within(path, content);
    }

    /** Writes nothing for a null value. */
    void text(String path, @Nullable Object value) throws XMLStreamException {
        if (value != null) {
            within(path, () -> out.writeCharacters(value.toString()));
        }
    }

    void amount(String path, Money money) throws XMLStreamException {
        within(path, () -> {
            out.writeAttribute("Ccy", money.currency().getCurrencyCode());
            out.writeCharacters(money.amount().toPlainString());
        });
    }

    void within(String path, Content content) throws XMLStreamException {
        String[] names = path.split("/", -1);
        for (String name : names) {
            out.writeStartElement(name);
        }
        content.write();
        for (int open = names.length; open > 0; open--) {
            out.writeEndElement();
        }
    }
}
