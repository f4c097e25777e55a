package dev.paymentagent.payment;

import java.util.List;

/** An entry of the directory. {@code account} is where the provider sends the money. */
public record Payee(String id, String name, List<String> aliases, String account) {}
