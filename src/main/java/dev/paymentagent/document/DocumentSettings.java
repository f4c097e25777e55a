package dev.paymentagent.document;

import dev.paymentagent.payment.SettingException;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param sendToModel whether a configured model reads the text of each printed document
 * @param keep whether a payment's document is stored as its evidence
 * @param tesseract the command that reads scans. Empty turns that off
 * @param scanLanguages as tesseract names them, such as eng+deu
 */
@ConfigurationProperties("payments.documents")
record DocumentSettings(
        @DefaultValue("true") boolean sendToModel,
        @DefaultValue("true") boolean keep,
        @DefaultValue("tesseract") String tesseract,
        @DefaultValue("eng") String scanLanguages) {
    DocumentSettings {
        SettingException.require(
                scanLanguages.matches("\\w+(\\+\\w+)*"),
                "payments.documents.scan-languages must be tesseract's names for them, such as eng+deu");
    }
}
