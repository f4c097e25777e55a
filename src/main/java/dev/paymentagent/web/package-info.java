/** The HTTP routes, who may call them, and how errors are told. */
@NullMarked
package dev.paymentagent.web;

import org.jspecify.annotations.NullMarked;
