/** The callers of the service, with their keys, roles and limits. */
@NullMarked
package dev.paymentagent.caller;

import org.jspecify.annotations.NullMarked;
