/** The tools that other agents call over MCP. They take the same road as REST: same keys, limits, ledger and circuits. */
@NullMarked
package dev.paymentagent.mcp;

import org.jspecify.annotations.NullMarked;
