/** The routes that export and replay stored runs. */
@NullMarked
package dev.paymentagent.replay.web;

import org.jspecify.annotations.NullMarked;
