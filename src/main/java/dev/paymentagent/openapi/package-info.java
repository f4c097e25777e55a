/** Sets up springdoc, which generates the OpenAPI description from the controllers and their records. */
@NullMarked
package dev.paymentagent.openapi;

import org.jspecify.annotations.NullMarked;
