/** One HTTP exchange, bounded in time and size, for the adapters that call other services. */
@NullMarked
package dev.paymentagent.http;

import org.jspecify.annotations.NullMarked;
