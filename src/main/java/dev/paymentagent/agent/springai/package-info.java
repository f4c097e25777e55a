/** Calls a chat model through Spring AI, and reports which tool the model chose. */
@NullMarked
package dev.paymentagent.agent.springai;

import org.jspecify.annotations.NullMarked;
