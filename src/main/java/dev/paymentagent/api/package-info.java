/** The documents that REST and MCP both send, and the reads that both offer. */
@NullMarked
package dev.paymentagent.api;

import org.jspecify.annotations.NullMarked;
