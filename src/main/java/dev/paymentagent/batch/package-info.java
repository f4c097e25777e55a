/** Payment runs: many payments that are checked, held and approved together. Each is an ordinary payment. */
@NullMarked
package dev.paymentagent.batch;

import org.jspecify.annotations.NullMarked;
