/** The path of a payment request: controller, service, processor, and the store that commits its run. */
@NullMarked
package dev.paymentagent.processing;

import org.jspecify.annotations.NullMarked;
