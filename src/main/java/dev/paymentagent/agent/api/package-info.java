/** The values that go into and come out of a decision, and the port through which deciding reads the outside. */
@NullMarked
package dev.paymentagent.agent.api;

import org.jspecify.annotations.NullMarked;
