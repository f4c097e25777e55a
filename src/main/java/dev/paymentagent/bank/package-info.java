/** Pays by SEPA files: writes them for the company's bank, and reads that bank's reports. */
@NullMarked
package dev.paymentagent.bank;

import org.jspecify.annotations.NullMarked;
