/** The records that REST, MCP and workflows take and return for a payment. Their fields are the published API. */
@NullMarked
package dev.paymentagent.processing.api;

import org.jspecify.annotations.NullMarked;
