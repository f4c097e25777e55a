/** The path of a payment: controller, service, processor and tool. */
@NullMarked
package dev.paymentagent.processing;

import org.jspecify.annotations.NullMarked;
