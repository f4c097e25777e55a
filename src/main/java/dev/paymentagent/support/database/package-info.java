/** The database connection and its transactions. Each subject keeps its own SQL, which both databases accept. */
@NullMarked
package dev.paymentagent.support.database;

import org.jspecify.annotations.NullMarked;
