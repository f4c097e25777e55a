/** The migrations that SQL alone cannot make. Flyway finds them beside the SQL ones. */
@NullMarked
package db.migration;

import org.jspecify.annotations.NullMarked;
