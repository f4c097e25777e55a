/** The routes that read, resume and cancel runs. */
@NullMarked
package dev.paymentagent.run.web;

import org.jspecify.annotations.NullMarked;
