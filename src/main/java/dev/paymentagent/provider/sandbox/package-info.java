/** The sandbox provider, which moves no real money. */
@NullMarked
package dev.paymentagent.provider.sandbox;

import org.jspecify.annotations.NullMarked;
