/** What an operator does in an incident: stop a caller with all of its work, and bring a restored database back into service. */
@NullMarked
package dev.paymentagent.incident;

import org.jspecify.annotations.NullMarked;
