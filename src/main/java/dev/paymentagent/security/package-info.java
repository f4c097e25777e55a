/** Authenticates callers, checks their roles, and passes each request through admission. */
@NullMarked
package dev.paymentagent.security;

import org.jspecify.annotations.NullMarked;
