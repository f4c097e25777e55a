package dev.paymentagent.ledger;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param restored says that this start follows a restore, in case that is not recognised
 * @param checkForRestore whether the provider is asked, at start-up and after a restore, for payments that the ledger lacks
 */
@ConfigurationProperties("payments")
record RestoreSettings(
        @DefaultValue("false") boolean restored,
        @DefaultValue("true") boolean checkForRestore) {}
