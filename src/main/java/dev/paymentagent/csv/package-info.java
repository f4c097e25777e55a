/** Reads tables as spreadsheets save them. */
@NullMarked
package dev.paymentagent.csv;

import org.jspecify.annotations.NullMarked;
