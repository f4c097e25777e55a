/** The audit trail: who changed what, when and why. */
@NullMarked
package dev.paymentagent.audit;

import org.jspecify.annotations.NullMarked;
