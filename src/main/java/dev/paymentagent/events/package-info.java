/** Tells one receiver what happened, by signed webhooks from an outbox that is written with each change. */
@NullMarked
package dev.paymentagent.events;

import org.jspecify.annotations.NullMarked;
