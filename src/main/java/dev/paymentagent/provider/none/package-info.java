/** Stands in for the provider at a company that pays only by bank. */
@NullMarked
package dev.paymentagent.provider.none;

import org.jspecify.annotations.NullMarked;
