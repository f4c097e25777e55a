/** What every controller shares: strict binding of requests to records, pages, and errors as problem documents. */
@NullMarked
package dev.paymentagent.support.web;

import org.jspecify.annotations.NullMarked;
