package dev.paymentagent.app;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param provider {@code sandbox}, {@code stripe}, or the name of an added provider */
@ConfigurationProperties("payments")
record AppSettings(
        @DefaultValue("sandbox") String provider,
        @DefaultValue Workers workers) {

    /** @param enabled false stops all background work, as tests and restores need */
    record Workers(@DefaultValue("true") boolean enabled) {}
}
