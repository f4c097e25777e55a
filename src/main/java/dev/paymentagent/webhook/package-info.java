/** Sends events to a webhook, through an outbox. */
@NullMarked
package dev.paymentagent.webhook;

import org.jspecify.annotations.NullMarked;
