/** Asks a chat model one question through Spring AI. The loop, the circuit and every payment are elsewhere. */
@NullMarked
package dev.paymentagent.model;

import org.jspecify.annotations.NullMarked;
