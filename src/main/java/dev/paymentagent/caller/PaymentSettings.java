package dev.paymentagent.caller;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

// BRIDGE: use PolicySettings.currency()
@ConfigurationProperties("payments")
public record PaymentSettings(@DefaultValue("USD") String defaultCurrency) {}
