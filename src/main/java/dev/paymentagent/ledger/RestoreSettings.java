package dev.paymentagent.ledger;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** @param restored says that this start follows a restore, for a kind of backup that cannot be recognised */
@ConfigurationProperties("payments")
record RestoreSettings(@DefaultValue("false") boolean restored) {}
