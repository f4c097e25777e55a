/** The tools that other agents call over MCP. They share REST's records, keys, limits, ledger and circuits. */
@NullMarked
package dev.paymentagent.mcp;

import org.jspecify.annotations.NullMarked;
