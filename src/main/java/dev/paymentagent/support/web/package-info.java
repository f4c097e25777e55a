/** What all controllers share: reading requests, paging, and problem documents. */
@NullMarked
package dev.paymentagent.support.web;

import org.jspecify.annotations.NullMarked;
