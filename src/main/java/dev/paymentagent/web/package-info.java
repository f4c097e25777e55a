/** Reads HTTP requests strictly, and writes every error as a problem document. */
@NullMarked
package dev.paymentagent.web;

import org.jspecify.annotations.NullMarked;
