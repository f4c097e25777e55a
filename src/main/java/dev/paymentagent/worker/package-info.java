/** Runs all background work: one poller asks what is due, and a pool of threads claims and runs it. */
@NullMarked
package dev.paymentagent.worker;

import org.jspecify.annotations.NullMarked;
