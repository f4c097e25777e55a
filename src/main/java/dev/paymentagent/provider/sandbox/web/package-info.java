/** The routes that make the sandbox act out what happens at a provider without this service. */
@NullMarked
package dev.paymentagent.provider.sandbox.web;

import org.jspecify.annotations.NullMarked;
