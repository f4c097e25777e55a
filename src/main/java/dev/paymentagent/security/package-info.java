/** Authenticates callers, checks their roles, and limits the load that they can cause. */
@NullMarked
package dev.paymentagent.security;

import org.jspecify.annotations.NullMarked;
