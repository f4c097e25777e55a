package dev.paymentagent.web;

import dev.paymentagent.remote.HttpSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** @param publicUrl the address at which people and clients reach the service, for links and OAuth metadata */
@ConfigurationProperties("payments")
public record PublicUrlSettings(@Nullable String publicUrl) {

    public PublicUrlSettings {
        if (publicUrl != null) {
            publicUrl = HttpSettings.address("payments.public-url", publicUrl).toString();
        }
    }
}
