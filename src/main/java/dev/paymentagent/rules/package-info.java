/** The rules that refuse or hold a payment, as pure functions. The decision and the commit both apply them. */
@NullMarked
package dev.paymentagent.rules;

import org.jspecify.annotations.NullMarked;
