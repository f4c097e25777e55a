package dev.paymentagent.agent.api;

import dev.paymentagent.payment.Money;
import org.jspecify.annotations.Nullable;

/** One payment to make now. {@code payee} is as the sender wrote it, until the directory has given its id. */
public record Order(Money money, @Nullable String payee) {}
