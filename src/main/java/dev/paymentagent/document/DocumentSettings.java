package dev.paymentagent.document;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param sendToModel whether a configured model reads the text of each printed document */
@ConfigurationProperties("payments.documents")
record DocumentSettings(@DefaultValue("true") boolean sendToModel) {}
