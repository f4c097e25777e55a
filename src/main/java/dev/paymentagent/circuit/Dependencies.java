package dev.paymentagent.circuit;

import java.util.List;

/**
 * What the service calls, apart from the payment provider.
 *
 * @param circuits the name of each one's circuit
 * @param fallbackAvailable whether any is in use. A model has the rules reader, and a risk agent has human review
 */
public record Dependencies(List<String> circuits, boolean fallbackAvailable) {}
