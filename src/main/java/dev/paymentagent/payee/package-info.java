/** The directory of payees. */
@NullMarked
package dev.paymentagent.payee;

import org.jspecify.annotations.NullMarked;
