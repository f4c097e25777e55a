/** Connections, transactions and locks, on SQLite and on PostgreSQL. */
@NullMarked
package dev.paymentagent.database;

import org.jspecify.annotations.NullMarked;
