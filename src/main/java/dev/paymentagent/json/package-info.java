/** The project's JSON format, and the strict reading of JSON that others have written. */
@NullMarked
package dev.paymentagent.json;

import org.jspecify.annotations.NullMarked;
